import type { Emitter } from '../../../ir/flat/emitter.js';
import type { Expr, Memory } from '../../../ir/flat/expr.js';
import { prune } from '../../../ir/flat/prune.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { memoriesIn, type FlatKernel } from '../../../ir/flat/statements.js';
import type { Target } from '../glsl/shader.js';
import { arrays } from '../parts.js';
import type { ChunkGeometry } from '../plan/chunk.js';
import type { Phase } from '../plan/phase.js';

/** The address in the record of a write that did not happen. */
export const NO_ADDRESS = 0xffffffff;

/** A channel of a scratch sheet, which has a texel for each slot. */
export interface Recorded {
  readonly memory: Memory;
  readonly channel: number;
}

/** What the shaders of a phase are built from. */
export interface PassContext extends Target {
  readonly kernel: FlatKernel;
  readonly geometry: ChunkGeometry;
  readonly phase: Phase;
  /** Whether the chunk is one row of workgroups. */
  readonly row: boolean;
}

/**
 * Emits the phase as one invocation, then `finish`, which gets the values of `outputs`. Neither runs unless the
 * invocation exists. `identity` says which it is, and what is `recorded` is read instead of computed.
 */
export function runInvocation(
  emitter: Emitter,
  { kernel, geometry, phase }: PassContext,
  identity: ReadonlyMap<Expr, Expr>,
  recorded: ReadonlyMap<Expr, Recorded | undefined>,
  outputs: readonly Expr[],
  finish: (values: Expr[]) => void,
  repeated = false,
): void {
  const { graph } = kernel;
  const rewriter: Rewriter = new Rewriter(emitter, (expr) => {
    if (identity.has(expr) || !recorded.has(expr)) return identity.get(expr);
    const place = recorded.get(expr);
    // A capture that no invocation has set yet is in no sheet.
    if (!place) return graph.constant(0, expr);
    const address = graph.with('+', graph.with('*', rewriter.map(geometry.slot), 4), place.channel);
    return graph.reinterpret(graph.read(place.memory, address, 'u32'), expr.kind);
  });
  emitter.branch(rewriter.map(geometry.exists), () => {
    const computed = outputs.filter((output) => !recorded.has(output));
    const needed = prune(phase.body, computed);
    for (const array of repeated ? memoriesIn(needed, 'local') : [])
      if (phase.freshArrays.includes(array)) arrays.code.indexing.clearArray(emitter, array);
    rewriter.copy(needed);
    finish(outputs.map(rewriter.map));
  });
}
