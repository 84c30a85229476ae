// Joins the pieces of a trace into one phase, which takes up the state that earlier ones left and saves its own.
import { Emitter } from '../../../ir/flat/emitter.js';
import { DEVICE, HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Planning } from '../plan/context.js';
import { Pending, PieceWriter, type Phase } from '../plan/phase.js';
import { isLive } from './lifetimes.js';
import type { Outline } from './outline.js';
import type { Trace } from './trace.js';

export interface TracedPhase extends Phase {
  /** The leaves that stand for captures from earlier phases. */
  readonly inputs: ReadonlyMap<Expr, Expr>;
  /** The leaves for the trace's values. */
  readonly slots: readonly Expr[];
}

export function buildPhase(
  { kernel: { graph }, geometry }: Planning,
  outline: Outline,
  { visits, next }: Trace,
): TracedPhase {
  const emitter = new Emitter(graph);
  const pending = new Pending(emitter);
  const pieces = visits.map(({ piece }) => piece);
  const isNeeded = (capture: Expr): boolean => isLive(outline, capture, next);

  const inputs = new Map<Expr, Expr>();
  const touched = new Set<Expr>();
  function resume(capture: Expr): Expr | undefined {
    touched.add(capture);
    if (!isLive(outline, capture, pieces[0].index)) return undefined;
    const leaf = graph.leaf(`state ${capture.id}`, DEVICE, capture.kind);
    inputs.set(capture, leaf);
    emitter.set(capture, leaf);
    return leaf;
  }
  pieces.flatMap(({ imports, moves }) => [...imports, ...moves.map(([capture]) => capture)]).forEach(resume);
  const freshArrays = outline.arrays?.restore(emitter, pieces, resume) ?? [];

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

  outline.arrays?.save(emitter, pieces, isNeeded);
  const saved = new Map<Expr, Expr>();
  for (const capture of touched) {
    const value = emitter.get(capture);
    if (value && value !== inputs.get(capture) && isNeeded(capture)) saved.set(capture, value);
  }
  return { ...pending.finish(saved, freshArrays), inputs, slots };
}
