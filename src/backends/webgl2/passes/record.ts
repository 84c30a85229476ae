// A record pass has a fragment for each slot. It runs that invocation, and keeps its results in scratch sheets.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { HOST, times, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { buildShader, fragmentLeaves, wordsEnding, type Shader } from '../glsl/shader.js';
import { runInvocation, type PassContext, type Recorded } from './invocation.js';

/** The address in the record of a write that did not happen. */
export const NO_ADDRESS = 0xffffffff;

/** The words of one scratch texel. With `addressed`, the first is an address. */
export interface RecordTexel {
  readonly words: Expr[];
  readonly addressed: boolean;
}

/** The logarithm of the width of the sheet that a pass draws to. */
export function targetShift(graph: Graph): Expr {
  return graph.leaf('target shift', HOST);
}

export function ownTexel(graph: Graph): Expr {
  const [x, y] = fragmentLeaves(graph);
  return graph.apply('+', graph.apply('<<', y, targetShift(graph)), x);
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
  runInvocation(emitter, context, context.geometry.atSlot(ownTexel(graph), context.row), state, words, (values) =>
    values.forEach((value, i) => emitter.set(cells[i], graph.reinterpret(value, 'u32'))),
  );
  return buildShader({
    graph,
    target: context,
    region: { body: emitter.body, values: cells.map((cell) => emitter.get(cell)!) },
    ending: wordsEnding(texels.length),
  });
}
