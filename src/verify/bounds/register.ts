// Beside each value the replay keeps a bound: how far a device that obeys WGSL may be from it.
//
// A float's bound is an absolute error. An integer or a bool is either exact or unknown, unless it holds the bits of a
// float, when it has that float's bound. Both kinds of unknown carry through arithmetic by themselves.
import type { Mask } from '../../backends/cpu/interpreter/masks.js';
import { Register } from '../../backends/cpu/interpreter/registers.js';

/** The bound of a value that may be anything, such as one that depends on a comparison within rounding error. */
export const UNKNOWN = NaN;
/** The bound of an integer that depends on the order of atomics, and on nothing else. */
export const BY_ORDER = Infinity;

export function isKnown(bound: number): boolean {
  return bound < Infinity;
}

/** The bound of an integer that is worked out from values whose bounds add up to `sum`. */
export function doubtOf(sum: number): number {
  return sum === 0 || sum === BY_ORDER ? sum : UNKNOWN;
}

export class BoundedRegister extends Register {
  /** Whether every bound is zero. Most integers stay so, and cost no work. */
  exact = true;
  private own?: Float32Array;

  /** `zeros` has one for each lane, and is never written. */
  constructor(private readonly zeros: Float32Array) {
    super(zeros.length);
  }

  /** For reading. */
  get bounds(): Float32Array {
    return this.exact ? this.zeros : this.own!;
  }

  boundAt(lane: number): number {
    return this.bounds[this.uniform ? 0 : lane];
  }

  /** For writing the bound of every lane that has a value. */
  overwrite(): Float32Array {
    this.exact = false;
    return (this.own ??= new Float32Array(this.zeros.length));
  }

  /** For changing the bounds of some lanes. */
  amend(): Float32Array {
    this.spread();
    this.mark(false);
    return this.exact ? this.overwrite().fill(0) : this.own!;
  }

  override setUniform(bits: number): void {
    super.setUniform(bits);
    this.exact = true;
  }

  override spread(): void {
    if (this.unspread && !this.exact) this.own!.fill(this.own![0]);
    super.spread();
  }

  override merge(source: BoundedRegister, lanes: Mask): void {
    super.merge(source, lanes);
    if (this.exact && source.exact) return;
    const to = this.amend();
    const from = source.bounds;
    const { runs } = lanes;
    for (let i = 0; i < runs.length; i += 2) {
      for (let lane = runs[i], end = runs[i + 1]; lane < end; lane++) to[lane] = from[lane];
    }
  }

  override replace(source: BoundedRegister): void {
    super.replace(source);
    if (source.exact) this.exact = true;
    else if (source.uniform) this.overwrite()[0] = source.bounds[0];
    else this.overwrite().set(source.bounds);
  }
}

/** Every register of a replay is one. */
export function bounded(register: Register): BoundedRegister {
  return register as BoundedRegister;
}
