// Halves for wasm: each result is rounded, and half of a word is stored by atomics on the word.
import type { Operation } from '../../builtins.js';
import type { Span } from '../../errors.js';
import { noteOnLoneHalves, noteOnRounding } from '../../halves/notes.js';
import { keepsHalves, roundToHalf } from '../../halves/rounding.js';
import type { Program } from '../../nodes.js';
import type { Expr } from '../expr.js';
import type { Expansions } from '../flatten.js';
import type { FlatKernel, Location } from '../statements.js';
import { HalfFlattener } from './flattener.js';
import { bitsOfHalf, HalfPlaces } from './places.js';

class AtomicPlaces extends HalfPlaces {
  /** Another invocation may be storing to the other half. */
  protected storeLoneHalf(word: Location, shift: Expr, half: Expr, span: Span): void {
    const { emitter } = this;
    const { graph } = emitter;
    const update = { op: 'update', ...word, results: [], span } as const;
    emitter.emit({
      ...update,
      operation: 'And',
      values: [graph.apply('~', graph.apply('<<', graph.u32(0xffff), shift))],
    });
    emitter.emit({ ...update, operation: 'Or', values: [graph.apply('<<', bitsOfHalf(graph, half), shift)] });
  }
}

class RoundingFlattener extends HalfFlattener {
  override readonly places = new AtomicPlaces(this.emitter, this.expansions.indexing);

  protected operand(half: Expr): Expr {
    return half;
  }

  protected result(value: Expr, operation: Operation): Expr {
    return keepsHalves(operation) ? value : roundToHalf(this.graph, value);
  }
}

/** Also gives what `explain()` is to say. */
export function flattenAndRound(program: Program, expansions: Expansions): [FlatKernel, notes: string[]] {
  const flattener = new RoundingFlattener(program, expansions);
  const kernel = flattener.kernel(new Set());
  const onStores = [...flattener.places.withLoneHalves].map((buffer) => noteOnLoneHalves(buffer, 'two atomics each'));
  return [kernel, [noteOnRounding('has no f16'), ...onStores]];
}
