// One writable binding, as the device left it and as the reference did.
import type { VerifyOptions } from '../core/verification-types.js';
import type { Global } from '../ir/nodes.js';
import { columnsOf, firstStranger, hashRows, holds, readColumn, same, writeColumn } from './columns.js';
import type { Writers } from './replay.js';
import type { Column, ValueLayout } from './values.js';

/** A float may differ by this many times as much as a replay with rounding errors has moved it. */
const REACH = 3;

export interface Difference {
  readonly index: number;
  readonly expected: number;
  readonly actual: number;
  /** Whether the order of the elements was disregarded. */
  readonly unordered: boolean;
}

function distance(a: number, b: number): number {
  if (a === b || (a !== a && b !== b)) return 0;
  return Math.abs(a - b) || Infinity;
}

export class Comparison {
  /** The indices of the values that differ for no reason yet found. Those past the binding's end are checksums. */
  suspects: number[] = [];
  /** How many of the values may differ. */
  allowance = 0;
  private readonly expected: Float64Array;
  private readonly actual: Float64Array;
  private sorted: Column[] = [];
  /** Columns whose very contents hang on the order of the invocations. */
  private ignored: Column[] = [];
  /** Sorted columns of one list whose members must stay together. */
  private tuples: Column[][] = [];
  private arranged!: { expected: Float64Array; actual: Float64Array };

  /** With `sampled`, what no replayed workgroup wrote is passed over. */
  constructor(
    readonly global: Global,
    readonly layout: ValueLayout,
    readonly writers: Writers,
    bytes: { expected: Uint8Array; actual: Uint8Array },
    private readonly options: VerifyOptions,
    private readonly sampled: boolean,
  ) {
    this.expected = layout.decode(bytes.expected);
    this.actual = layout.decode(bytes.actual);
    const { unordered } = options;
    const asSet = unordered === true || (Array.isArray(unordered) && unordered.includes(global.name));
    this.compare(asSet ? layout.lists.flatMap(columnsOf) : []);
  }

  get passes(): boolean {
    return this.suspects.length <= this.allowance;
  }

  /** The workgroup that a replay must run to learn about a value, or -1 for all. */
  workgroupOf(index: number): number {
    return this.sorted.length ? -1 : this.writers.workgroups[Math.floor(index / this.layout.perAddress)];
  }

  /** Takes what the reference gave in other orders. What they shuffle becomes a set, and what they change is let go. */
  allowForOrder(replays: readonly Uint8Array[]): void {
    const others = replays.map((bytes) => this.layout.decode(bytes));
    const varies = (column: Column, arrange: (contents: Float64Array) => Float64Array): boolean => {
      const expected = arrange(readColumn(this.expected, column));
      return others.some((other) => !same(expected, arrange(readColumn(other, column))));
    };
    const moved = this.layout.lists.flatMap(columnsOf).filter((column) => varies(column, (contents) => contents));
    if (!moved.length) return;
    this.ignored = moved.filter((column) => varies(column, (contents) => contents.sort()));
    this.compare(this.sorted.length ? this.sorted : moved, others);
  }

  /** Takes what these workgroups gave with rounding errors, and clears the suspects that it moved far enough. */
  allowForRounding(replay: Uint8Array, workgroups?: ReadonlySet<number>): void {
    const moved = this.arrange(this.layout.decode(replay));
    const { expected, actual } = this.arranged;
    this.suspects = this.suspects.filter((index) => {
      if (!this.mayBeRounding(index) || (workgroups && !workgroups.has(this.workgroupOf(index)))) return true;
      const movement = distance(moved[index], expected[index]);
      if (!this.layout.isFloat(index) || index >= this.expected.length) return movement === 0;
      return distance(actual[index], expected[index]) > REACH * movement + this.slack(index, expected[index]);
    });
  }

  /** A tolerance replaces the judgement of floats. */
  mayBeRounding(index: number): boolean {
    return this.options.tolerance === undefined || index >= this.expected.length || !this.layout.isFloat(index);
  }

  firstDifference(): Difference {
    const [index] = this.suspects;
    const { expected, actual } = this.arranged;
    const tuple: Column[] | undefined = this.tuples[index - this.expected.length];
    if (tuple) return this.strayElement(tuple);
    const column = this.sorted.find((candidate) => holds(candidate, index));
    if (!column) return { index, expected: expected[index], actual: actual[index], unordered: false };
    // One wrong value shifts its neighbours in the sorted order, so look among them all for the one without a partner.
    const rows = this.suspects.filter((suspect) => holds(column, suspect));
    const [got, wanted] = [actual, expected].map((values) => Float64Array.from(rows, (suspect) => values[suspect]));
    const stray = got[Math.max(0, firstStranger(got, wanted))];
    const row = readColumn(this.actual, column).findIndex((value) => !distance(value, stray));
    const missing = wanted[Math.max(0, firstStranger(wanted, got))];
    return { index: column.first + row * column.stride, expected: missing, actual: stray, unordered: true };
  }

  /** An element whose members are all expected, though not together. */
  private strayElement(tuple: Column[]): Difference {
    const [got, wanted] = [this.actual, this.expected].map((values) => hashRows(values, tuple));
    const [stray, missing] = [firstStranger(got, wanted), firstStranger(wanted, got)];
    const differences = tuple.map(({ first, stride }) => ({
      index: first + stray * stride,
      expected: this.expected[first + missing * stride],
      actual: this.actual[first + stray * stride],
      unordered: true,
    }));
    return differences.find(({ expected, actual }) => distance(expected, actual)) ?? differences[0];
  }

  private slack(index: number, expected: number): number {
    return index < this.expected.length ? this.layout.slack(index, expected, this.options.tolerance ?? 0) || 0 : 0;
  }

  /** `others` are the reference's results in other orders. */
  private compare(sorted: Column[], others: readonly Float64Array[] = []): void {
    this.sorted = sorted;
    const alike = sorted.filter((column) =>
      same(readColumn(this.expected, column).sort(), readColumn(this.actual, column).sort()),
    );
    this.tuples = this.layout.lists
      .map((list) => alike.filter(({ first }) => first >= list.first && first < list.first + list.stride))
      .filter((tuple) => tuple.length > 1)
      .filter((tuple) => others.every((other) => checksum(other, tuple) === checksum(this.expected, tuple)));
    const [expected, actual] = [this.arrange(this.expected), this.arrange(this.actual)];
    this.arranged = { expected, actual };
    this.suspects = [];
    let compared = 0;
    for (let index = 0; index < expected.length; index++) {
      if (this.sampled && this.workgroupOf(index) < 0) continue;
      compared++;
      const difference = distance(expected[index], actual[index]);
      if (difference && difference > this.slack(index, expected[index])) this.suspects.push(index);
    }
    const { outliers = 0 } = this.options;
    this.allowance = Math.floor(outliers < 1 ? compared * outliers : outliers);
  }

  /** Puts values into the form in which they are compared. */
  private arrange(values: Float64Array): Float64Array {
    if (!this.sorted.length) return values;
    const arranged = new Float64Array(values.length + this.tuples.length);
    arranged.set(values);
    arranged.set(
      this.tuples.map((tuple) => checksum(values, tuple)),
      values.length,
    );
    for (const column of this.sorted) writeColumn(arranged, column, readColumn(values, column).sort());
    for (const column of this.ignored) writeColumn(arranged, column, new Float64Array(column.count));
    return arranged;
  }
}

function checksum(values: Float64Array, tuple: readonly Column[]): number {
  return hashRows(values, tuple).reduce((sum, row) => (sum + row) | 0, 0);
}
