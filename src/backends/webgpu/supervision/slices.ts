// How a long dispatch is cut up, and how much of it goes into one slice.
import { roundUp } from '../../../ir/layout.js';
import type { Triple } from '../../../ir/nodes.js';
import { FIRST_GUESS, MOST_BATCH_MILLISECONDS, SIDE, TRUSTED_MILLISECONDS } from '../limits.js';

/** A slice is at most this many times the one before, since workgroups differ in cost. */
const GROWTH = 8;
/** The first timing of a shader includes the driver's compiling. */
const TIMINGS_TO_TRUST = 2;

/** Some of a dispatch's workgroups. */
export type Box = [origin: Triple, counts: Triple];

/** The next box of at most `most` workgroups, when `done` have run: whole planes, whole rows, or part of a row. */
export function nextBox([x, y, z]: Triple, done: number, most: number): Box {
  const origin = [done % x, Math.floor(done / x) % y, Math.floor(done / x / y)] as const;
  const fit = (left: number, each: number): number => Math.min(left, Math.floor(most / each), SIDE);
  const width = fit(x - origin[0], 1);
  const height = width < x ? 1 : fit(y - origin[1], x);
  return [origin, [width, height, width < x || height < y ? 1 : fit(z - origin[2], x * y)]];
}

/** About `wanted`, but such that `total` leaves no scrap, and a slice shares out evenly among a device's cores. */
export function evenShare(total: number, wanted: number): number {
  const share = total / Math.ceil(total / wanted);
  return roundUp(share, 2 ** Math.floor(Math.log2(share) / 2));
}

/** How fast the device has run one kernel. */
export class Pace {
  /** For each estimated operation. */
  private milliseconds = FIRST_GUESS;
  private timings = 0;
  /** The device has run this many workgroups side by side, so a smaller slice would be no shorter. */
  private width = 1;
  private last?: { readonly workgroups: number; readonly elapsed: number };
  private isProbing = false;

  get isKnown(): boolean {
    return this.timings >= TIMINGS_TO_TRUST;
  }

  millisecondsFor(operations: number): number {
    return operations * this.milliseconds;
  }

  /** How many workgroups of this many operations make a slice. */
  sliceFor(operations: number): number {
    const allowed = this.timings ? MOST_BATCH_MILLISECONDS : TRUSTED_MILLISECONDS;
    const least = this.isProbing ? 2 * this.last!.workgroups : this.width;
    return Math.max(Math.floor(allowed / this.millisecondsFor(operations)), least);
  }

  record(workgroups: number, operations: number, elapsed: number): void {
    const { last } = this;
    const measured = elapsed / (workgroups * operations);
    const fastest = this.milliseconds / GROWTH;
    this.timings = measured < fastest ? 1 : this.timings + 1;
    this.milliseconds = Math.max(measured, fastest);
    // One long workgroup leaves most of a GPU idle. So slices double for as long as that costs little time.
    const isLong = elapsed > MOST_BATCH_MILLISECONDS / 2;
    const wasFree = !!last && workgroups > last.workgroups && elapsed < 1.25 * last.elapsed;
    if (isLong && wasFree) this.width = workgroups;
    this.isProbing = isLong && (wasFree || (workgroups === 1 && !this.isKnown));
    this.last = { workgroups, elapsed };
  }
}
