// Compares an array without regard to the order of its elements. Exact elements are paired off. Each of the others
// must have one within its bounds on the device, and each of the device's must be within the bounds of one.
import { isKnown } from '../bounds/register.js';
import { hash } from '../hash.js';
import type { List } from './layout.js';
import type { Output, Pace } from './output.js';
import type { Score } from './score.js';

/** An element with more candidates than this is inconclusive, which keeps the search from taking quadratic time. */
const MOST_CANDIDATES = 256;
/** How many elements are looked at to choose the member to sort by. */
const TRIAL_ELEMENTS = 64;

/** An element is named by the index of its first value. */
export class AsSet {
  /** A hash table of the reference's exact elements, with how many of each are still without a partner. */
  private readonly slots: Int32Array;
  private readonly counts: Int32Array;
  private readonly inexact: number[] = [];
  /** The device's elements that equal no exact one. */
  private readonly unpaired: number[] = [];
  private missing = 0;
  private firstMissing = Infinity;
  /** The reference's elements that may be anything. */
  private wildcards = 0;
  private readonly members: readonly number[];

  constructor(
    private readonly output: Output,
    private readonly list: List,
    private readonly score: Score,
  ) {
    this.slots = new Int32Array(Math.ceil(list.count * 1.25) + 1).fill(-1);
    this.counts = new Int32Array(this.slots.length);
    this.members = Array.from({ length: list.stride }, (_, member) => member);
  }

  async compare(pace: Pace): Promise<void> {
    const { output, list, score, inexact, unpaired, counts } = this;
    const forEach = (count: number, visit: (i: number) => void): void | Promise<void> =>
      pace(count, (start, end) => {
        for (let i = start; i < end; i++) visit(i);
      });
    await forEach(list.count, (i) => this.expect(list.first + i * list.stride));
    await forEach(list.count, (i) => {
      const element = list.first + i * list.stride;
      const slot = this.slotOf(output.actual, element);
      if (counts[slot] > 0) counts[slot]--;
      else unpaired.push(element);
    });
    await forEach(counts.length, (slot) => this.miss(this.slots[slot], counts[slot]));

    const key = this.chooseKey();
    if (inexact.length) unpaired.sort((a, b) => (output.actual(a + key) || 0) - (output.actual(b + key) || 0));
    const covered = new Uint8Array(unpaired.length);
    await forEach(inexact.length, (i) => this.cover(inexact[i], key, covered));

    const strangers = unpaired.filter((_, i) => !covered[i]);
    const wrong = Math.max(strangers.length - this.wildcards, this.missing);
    const { plainStrays, atomicStrays } = output.shadow;
    if (wrong > plainStrays.count + atomicStrays.count) return this.report(wrong, strangers[0]);
    const excused = Math.min(score.checked, wrong * list.stride);
    score.checked -= excused;
    score.inconclusive += excused;
  }

  private expect(element: number): void {
    const { output, score } = this;
    let isExact = true;
    for (let index = element; index < element + this.list.stride; index++) {
      const allowance = output.allowanceAt(index);
      isExact &&= allowance === 0;
      if (!isKnown(allowance)) score.inconclusive++;
      else if (output.writerOf(index)) score.checked++;
    }
    if (!isExact) return void this.inexact.push(element);
    const slot = this.slotOf(output.expected, element);
    this.slots[slot] = element;
    this.counts[slot]++;
  }

  /** Where the table has an equal element, or would put one. */
  private slotOf(values: (index: number) => number, element: number): number {
    const { slots, output } = this;
    const { stride } = this.list;
    let mixed = 0;
    for (let member = 0; member < stride; member++) {
      const value = values(element + member);
      mixed = hash(mixed ^ value ^ hash((value % 1) * 2 ** 48) ^ hash(value / 2 ** 32));
    }
    for (let slot = (mixed >>> 0) % slots.length; ; slot = (slot + 1) % slots.length) {
      if (slots[slot] < 0) return slot;
      let member = 0;
      while (member < stride && Object.is(output.expected(slots[slot] + member) + 0, values(element + member) + 0))
        member++;
      if (member === stride) return slot;
    }
  }

  private miss(element: number, count: number): void {
    this.missing += count;
    if (count) this.firstMissing = Math.min(this.firstMissing, element);
  }

  /** Whether a value can be searched for by size. The bits of a float cannot. */
  private isSearchable(index: number): boolean {
    const allowance = this.output.allowanceAt(index);
    return allowance === 0 || (isKnown(allowance) && this.output.layout.isFloat(index));
  }

  /** The member that best tells the inexact elements apart. */
  private chooseKey(): number {
    const step = Math.ceil(this.inexact.length / TRIAL_ELEMENTS);
    const trial = this.inexact.filter((_, i) => i % step === 0);
    const variety = this.members.map((member) => {
      const indices = trial.map((element) => element + member).filter((index) => this.isSearchable(index));
      return new Set(indices.map(this.output.expected)).size;
    });
    return variety.indexOf(variety.reduce((a, b) => Math.max(a, b)));
  }

  /** Marks the device's elements that will do for an inexact one. */
  private cover(element: number, key: number, covered: Uint8Array): void {
    const { output, unpaired } = this;
    if (!this.isSearchable(element + key)) return void this.wildcards++;
    const [centre, reach] = [output.expected(element + key), output.allowanceAt(element + key)];
    const start = this.countWhile(key, (value) => value < centre - reach);
    const end = this.countWhile(key, (value) => value <= centre + reach);
    if (end - start > MOST_CANDIDATES) return void this.wildcards++;
    let found = false;
    for (let i = start; i < end; i++) {
      if (this.firstDisagreement(element, unpaired[i]) >= 0) continue;
      covered[i] = 1;
      found = true;
    }
    if (!found) this.miss(element, 1);
  }

  /** How many of the sorted, unpaired elements come before the first whose key fails a test. */
  private countWhile(key: number, test: (value: number) => boolean): number {
    let [low, high] = [0, this.unpaired.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (test(this.output.actual(this.unpaired[middle] + key) || 0)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private firstDisagreement(expected: number, actual: number): number {
    const { output } = this;
    return this.members.findIndex((member) => {
      const allowance = output.allowanceAt(expected + member);
      return isKnown(allowance) && !output.agrees(expected + member, actual + member, allowance);
    });
  }

  private report(count: number, stranger: number | undefined): void {
    const expected = this.firstMissing < Infinity ? this.firstMissing : stranger!;
    const actual = stranger ?? expected;
    const member = Math.max(0, this.firstDisagreement(expected, actual));
    this.score.addWrong(count, { expectedAt: expected + member, actualAt: actual + member, inSet: true });
  }
}
