// Carries local arrays from one phase to the next, as a capture for each word.
import type { Emitter } from '../../../ir/flat/emitter.js';
import { times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { Location } from '../../../ir/flat/statements.js';
import type { Lifetime } from './lifetimes.js';
import type { Piece } from './outline.js';

/** The arrays that the pieces access, or with `op`, that they access in that way. */
export function arraysIn(pieces: readonly Piece[], op?: 'store'): Memory[] {
  const accesses = pieces.flatMap(({ accesses }) => accesses).filter((access) => op === undefined || access.op === op);
  return [...new Set(accesses.map(({ memory }) => memory))].filter(({ space }) => space === 'local');
}

export class CarriedArrays {
  private readonly words = new Map<Memory, Expr[]>();

  /** Takes the arrays that outlive a piece, and adds their words to `lifetimes`. */
  constructor(
    private readonly graph: Graph,
    arrays: ReadonlyMap<Memory, Lifetime>,
    lifetimes: Map<Expr, Lifetime>,
  ) {
    for (const [memory, life] of arrays) {
      const words = times(memory.size, () => graph.capture(memory.kind, 1));
      this.words.set(memory, words);
      for (const word of words) lifetimes.set(word, life);
    }
  }

  /** Opens a phase. `resume` gives what an earlier one left in a capture. Gives the arrays that start afresh instead. */
  restore(emitter: Emitter, pieces: readonly Piece[], resume: (capture: Expr) => Expr | undefined): Memory[] {
    return arraysIn(pieces).filter((memory) => {
      const values = this.words.get(memory)?.flatMap((word) => resume(word) ?? []) ?? [];
      values.forEach((value, i) => emitter.emit({ op: 'store', ...this.locate(memory, i), values: [value] }));
      return !values.length;
    });
  }

  /** Ends a phase, by setting the words of each array that it may have changed and that a later one needs. */
  save(emitter: Emitter, pieces: readonly Piece[], isNeeded: (capture: Expr) => boolean): void {
    for (const memory of arraysIn(pieces, 'store')) {
      this.words.get(memory)?.forEach((word, i) => {
        if (isNeeded(word)) emitter.set(word, emitter.load(this.locate(memory, i), [memory.kind])[0]);
      });
    }
  }

  private locate(memory: Memory, index: number): Location {
    return { memory, address: [this.graph.u32(index)], valid: this.graph.true };
  }
}
