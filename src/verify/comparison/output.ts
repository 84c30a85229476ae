import { fromBits } from '../../ir/primitives.js';
import { isKnown } from '../bounds/register.js';
import type { Shadow } from '../bounds/shadow.js';
import type { ValueLayout } from './layout.js';

/** Does work on the numbers up to `count`, a range at a time, and lets the page have its turns. */
export type Pace = (count: number, work: (start: number, end: number) => void) => void | Promise<void>;

/** An integer with a bound holds the bits of a float. */
function asFloat(word: number): number {
  return fromBits(word, 'f32');
}

/** One writable binding, as the reference left it and as the device did. */
export class Output {
  readonly expected: (index: number) => number;
  readonly actual: (index: number) => number;

  /** `writers` has, for each address, the invocation that wrote it last, or 0. */
  constructor(
    readonly layout: ValueLayout,
    readonly bytes: { readonly expected: Uint8Array; readonly actual: Uint8Array },
    readonly shadow: Shadow,
    private readonly writers: Int32Array | undefined,
    readonly valuesPerAddress: number,
    private readonly tolerance: number | undefined,
  ) {
    this.expected = layout.reader(bytes.expected);
    this.actual = layout.reader(bytes.actual);
  }

  writerOf(index: number): number {
    return this.writers ? this.writers[(index / this.valuesPerAddress) | 0] : 0;
  }

  /** How far the device may be from the reference at `index`, in the units that are stored. */
  allowanceAt(index: number): number {
    const bound = this.shadow.bounds ? this.shadow.bounds[index] : 0;
    if (!isKnown(bound) || !this.layout.isFloat(index) || !this.writerOf(index)) return bound;
    const expected = this.expected(index);
    // A device whose value is a little larger would overflow.
    if (bound > 0 && Math.abs(expected) + bound > this.layout.largest(index)) return Infinity;
    return this.layout.allowance(expected, this.tolerance ?? bound);
  }

  /** Whether the device's value at `actualAt` will do for the reference's at `index`. */
  agrees(index: number, actualAt: number, allowance: number): boolean {
    const expected = this.expected(index);
    const actual = this.actual(actualAt);
    if (expected === actual || (expected !== expected && actual !== actual)) return true;
    if (this.layout.isFloat(index)) return Math.abs(expected - actual) <= allowance;
    return allowance > 0 && Math.abs(asFloat(expected) - asFloat(actual)) <= allowance;
  }

  /** Whether a bound has grown so wide that to be within it says nothing. */
  isVague(index: number, allowance: number): boolean {
    return allowance > 1 && this.tolerance === undefined && allowance > Math.abs(this.expected(index));
  }
}
