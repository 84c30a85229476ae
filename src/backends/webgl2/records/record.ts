// A record pass has a fragment for each slot. It runs that invocation, and keeps its results in scratch sheets.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { times, type Expr } from '../../../ir/flat/expr.js';
import { asInvocation } from '../../../ir/flat/inputs.js';
import { ownTexel } from '../glsl/leaves.js';
import { buildShader, wordsEnding, type Shader } from '../glsl/shader.js';
import { NO_ADDRESS, runInvocation, type PassContext, type Recorded } from '../passes/invocation.js';

/** The words of one scratch texel. With `addressed`, the first is an address. */
export interface RecordTexel {
  readonly words: Expr[];
  readonly addressed?: boolean;
}

/** A substitution that makes code run as the invocation in a slot. A chunk that is one row needs fewer divisions. */
export function atSlot({ kernel, geometry, row }: PassContext, slot: Expr): Map<Expr, Expr> {
  const { graph, ids, workgroupSize } = kernel;
  const digits = (index: Expr, [x, y]: readonly Expr[]): Expr[] => {
    const rest = graph.apply('/', index, x);
    return [graph.apply('%', index, x), graph.apply('%', rest, y), graph.apply('/', rest, y)];
  };
  const groupSlot = graph.with('/', slot, geometry.groupSize);
  const local = digits(
    graph.with('%', slot, geometry.groupSize),
    workgroupSize.map((size) => graph.u32(size)),
  );
  const offset = row ? [groupSlot, graph.u32(0), graph.u32(0)] : digits(groupSlot, geometry.size);
  const group = offset.map((along, axis) => graph.apply('+', along, geometry.origin[axis]));
  return asInvocation(graph, ids, workgroupSize, local, group)
    .set(geometry.groupSlot, groupSlot)
    .set(geometry.slot, slot);
}

export function recordShader(
  context: PassContext,
  state: ReadonlyMap<Expr, Recorded | undefined>,
  texels: readonly RecordTexel[],
): Shader {
  const { graph } = context.kernel;
  const emitter = new Emitter(graph);
  const words = texels.flatMap((texel) => times(4, (i) => texel.words[i] ?? graph.u32(0)));
  const cells = words.map((): Cell => ({}));
  cells.forEach((cell, i) => emitter.set(cell, graph.u32(i % 4 === 0 && texels[i / 4].addressed ? NO_ADDRESS : 0)));
  runInvocation(emitter, context, atSlot(context, ownTexel(graph)), state, words, (values) =>
    values.forEach((value, i) => emitter.set(cells[i], graph.reinterpret(value, 'u32'))),
  );
  return buildShader({
    graph,
    target: context,
    region: { body: emitter.body, values: cells.map((cell) => emitter.get(cell)!) },
    ending: wordsEnding(texels.length),
  });
}
