// Joins the pieces of a trace into one phase, which takes up the state that earlier ones left and saves its own.
import { Emitter } from '../../../ir/flat/emitter.js';
import { DEVICE, HOST, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { Location } from '../../../ir/flat/statements.js';
import type { ChunkGeometry } from '../plan/chunk.js';
import { Pending, PieceWriter, type Phase } from '../plan/phase.js';
import { isLive, type Outline } from './outline.js';
import type { Trace } from './trace.js';

export interface TracedPhase extends Phase {
  /** The leaves that stand for captures from earlier phases. */
  readonly inputs: ReadonlyMap<Expr, Expr>;
  /** The leaves for the trace's values. */
  readonly slots: readonly Expr[];
}

export function buildPhase(
  graph: Graph,
  outline: Outline,
  geometry: ChunkGeometry,
  { visits, next }: Trace,
): TracedPhase {
  const emitter = new Emitter(graph);
  const pending = new Pending(emitter);
  const start = visits[0].piece.index;
  const pieces = visits.map(({ piece }) => piece);
  const locals = pieces.flatMap(({ accesses }) => accesses.filter(({ memory }) => memory.space === 'local'));
  const arrays = [...new Set(locals.map(({ memory }) => memory))];
  const wordsOf = (memory: Memory): readonly Expr[] => outline.arrays.get(memory) ?? [];
  const word = (memory: Memory, index: number): Location => ({
    memory,
    address: [graph.u32(index)],
    valid: graph.true,
  });

  const inputs = new Map<Expr, Expr>();
  const touched = new Set([
    ...pieces.flatMap(({ imports, moves }) => [...imports, ...moves.map(([capture]) => capture)]),
    ...arrays.flatMap(wordsOf),
  ]);
  for (const capture of touched) {
    if (!isLive(outline, capture, start)) continue;
    inputs.set(capture, graph.leaf(`state ${capture.id}`, DEVICE, capture.kind));
    emitter.set(capture, inputs.get(capture));
  }
  const resumed = arrays.filter((memory) => inputs.has(wordsOf(memory)[0]));
  for (const memory of resumed) {
    wordsOf(memory).forEach((capture, i) =>
      emitter.emit({ op: 'store', ...word(memory, i), values: [inputs.get(capture)!] }),
    );
  }

  const slots: Expr[] = [];
  for (const { piece, slots: places } of visits) {
    const writer = new PieceWriter(emitter, pending, geometry);
    writer.bind(
      piece.hostImports,
      piece.hostImports.map(({ kind }, i) => (slots[places[i]] = graph.leaf(`slot ${places[i]}`, HOST, kind))),
    );
    writer.bind(
      piece.imports,
      piece.imports.map((capture) => emitter.get(capture) ?? graph.constant(0, capture)),
    );
    const exported =
      piece.body[0]?.op === 'update' ? [] : piece.defines.filter((capture) => outline.lifetimes.has(capture));
    for (const capture of exported) {
      touched.add(capture);
      emitter.set(capture, undefined);
    }
    emitter.branch(writer.map(piece.guard), () => {
      writer.copy(piece.body);
      for (const capture of exported) emitter.set(capture, writer.map(capture));
      for (const [capture, value] of piece.moves) emitter.set(capture, writer.map(value));
    });
  }

  for (const memory of arrays) {
    if (
      !locals.some((access) => access.memory === memory && access.op === 'store') ||
      !isLive(outline, wordsOf(memory)[0], next)
    )
      continue;
    wordsOf(memory).forEach((capture, i) => emitter.set(capture, emitter.load(word(memory, i), [memory.kind])[0]));
  }
  const saved = new Map<Expr, Expr>();
  for (const capture of touched) {
    const value = emitter.get(capture);
    if (value && value !== inputs.get(capture) && isLive(outline, capture, next)) saved.set(capture, value);
  }
  const freshArrays = arrays.filter((memory) => !resumed.includes(memory));
  return { ...pending.finish(saved, freshArrays), inputs, slots };
}
