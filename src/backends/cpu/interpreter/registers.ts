import type { ValueKind } from '../../../ir/types.js';
import type { Mask } from './masks.js';

export type Lanes = Float32Array | Int32Array | Uint32Array;

export function isFloat(kind: ValueKind): boolean {
  return kind === 'f32' || kind === 'f16';
}

/** One scalar for each lane, with a half held as an f32. Values move as `bits`, so a NaN keeps its payload. */
export class Register {
  readonly bits: Int32Array;
  readonly unsigned: Uint32Array;
  readonly floats: Float32Array;
  /** Whether lane 0 stands for every lane. Work on such values is done once for the whole batch. */
  uniform = false;
  /** Whether the lanes after the first have yet to be given a uniform value. */
  protected unspread = false;

  constructor(laneCount: number) {
    this.bits = new Int32Array(laneCount);
    this.unsigned = new Uint32Array(this.bits.buffer);
    this.floats = new Float32Array(this.bits.buffer);
  }

  view(kind: ValueKind): Lanes {
    return isFloat(kind) ? this.floats : kind === 'u32' ? this.unsigned : this.bits;
  }

  /** Call after writing lane 0 alone (`true`), or each active lane (`false`). */
  mark(uniform: boolean): void {
    this.uniform = this.unspread = uniform;
  }

  setUniform(bits: number): void {
    this.bits[0] = bits;
    this.mark(true);
  }

  /** Call before reading any lane but the first. */
  spread(): void {
    if (!this.unspread) return;
    this.bits.fill(this.bits[0]);
    this.unspread = false;
  }

  bitsAt(lane: number): number {
    return this.bits[this.uniform ? 0 : lane];
  }

  /** Copies the given lanes, and keeps the others. */
  merge(source: Register, { runs }: Mask): void {
    this.spread();
    source.spread();
    this.mark(false);
    const to = this.bits;
    const from = source.bits;
    for (let i = 0; i < runs.length; i += 2) {
      for (let lane = runs[i], end = runs[i + 1]; lane < end; lane++) to[lane] = from[lane];
    }
  }

  /** Copies every lane. */
  replace(source: Register): void {
    if (source.uniform) return this.setUniform(source.bits[0]);
    this.bits.set(source.bits);
    this.mark(false);
  }
}

/** A register, and how to read it. */
export interface Scalar {
  readonly register: Register;
  readonly kind: ValueKind;
}
