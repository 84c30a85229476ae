// Makes the reference err as a device may. A value that this moves is one that devices may disagree on.
import type { Listener } from '../backends/cpu/interpreter/listener.js';
import type { LaneLoop } from '../backends/cpu/interpreter/masks.js';
import type { Register, Scalar } from '../backends/cpu/interpreter/registers.js';
import { toHalfBits } from '../ir/half.js';
import type { Compute, TextureCall, Value } from '../ir/nodes.js';
import { PRIMITIVES, type Primitive } from '../ir/primitives.js';
import { scalarCount, type VectorType } from '../ir/types.js';
import { APPROXIMATIONS, LEAST_NORMAL, ULP } from './accuracy.js';
import { hash, random } from './random.js';

/** Errors are made larger than a device's, so that a comparison which tipped on the device soon tips here too. */
const EXAGGERATION = 1.5;
const ROUNDING = 2 * ULP;
/** Devices keep 8 bits of a position between two texels. */
const SUBTEXEL = 2 ** -8;
/** What may come of an overflow or an undefined operation, since WGSL leaves it open. */
const INDETERMINATE = [NaN, 2 ** 40, -(2 ** 40), 0, 1, -1, 0.5, Infinity];

/** Errors that the reference's formulas do not show. */
const RELATIVE_ERRORS: Partial<Record<(Compute | TextureCall)['operation'], number>> = {
  // Their factors are rounded.
  degrees: ROUNDING,
  radians: ROUNDING,
  // Turning a byte into a float rounds, and a filter may work at the precision of the texels.
  Load: ULP,
  Gather: ULP,
  SampleLevel: SUBTEXEL,
};

/** A number in [-1, 1) that depends on a result's bits, so that working one thing out twice gives one answer. */
function chance(bits: number, seed: number): number {
  return hash(bits ^ seed) * 2 ** -31;
}

function round(
  i: number,
  end: number,
  result: Register,
  a: Float32Array,
  b: Float32Array,
  sign: number,
  seed: number,
): void {
  const { floats, bits } = result;
  for (; i < end; i++) {
    const exact = sign ? a[i] + sign * b[i] : a[i] * b[i];
    const rounded = floats[i];
    if (rounded - rounded !== 0) floats[i] = INDETERMINATE[seed & 7];
    else if (exact !== rounded) floats[i] = exact * (1 + ROUNDING * chance(bits[i], seed));
  }
}

/** How far a component of a result may be off in one lane. */
type ErrorSize = (component: number, lane: number) => number;

/** A scalar serves for every component. */
function floatAt(value: readonly Register[], component: number, lane: number): number {
  const { floats, uniform } = value[component % value.length];
  return floats[uniform ? 0 : lane];
}

function flushed(value: number): number {
  return Math.abs(value) < LEAST_NORMAL ? 0 : value;
}

export class RoundingErrors implements Listener {
  private seed = 0;
  /** Whether each approximation errs to one side throughout, as a device's often does. */
  private biased = false;
  private flushes = false;
  private next = random(0);
  /** The two operands of each sum or difference that has been built. */
  private readonly terms = new Map<Value, (readonly Register[])[]>();

  /** Chooses the errors for the next run. */
  reseed(trial: number): void {
    this.seed = (hash(trial + 1) & ~7) | (trial & 7);
    this.biased = trial % 2 === 1;
    this.flushes = trial % 5 === 4;
    this.next = random(trial);
  }

  primitive(primitive: Primitive, result: Scalar, operands: readonly Scalar[]): LaneLoop | undefined {
    const { kind } = operands[0];
    const [a, b = a] = operands.map((operand) => operand.register.view(operand.kind));
    const out = result.register.view(result.kind);
    const { bits } = result.register;
    if (primitive === 'toF32' || primitive === 'fromHalfBits') {
      return (start, end) => {
        for (let i = start; i < end; i++) {
          if (primitive === 'toF32' && out[i] !== a[i]) out[i] = a[i] * (1 + ROUNDING * chance(bits[i], this.seed));
          if (primitive === 'fromHalfBits' && this.flushes && Math.abs(out[i]) < 2 ** -14) out[i] = 0;
        }
      };
    }
    if (kind !== 'f32' || primitive === 'select') return undefined;
    const err = this.errorOf(primitive, result.register, a as Float32Array, b as Float32Array);
    const meaning = PRIMITIVES[primitive];
    return (start, end) => {
      err?.(start, end);
      if (!this.flushes) return;
      for (let i = start; i < end; i++) {
        if (flushed(a[i]) !== a[i] || flushed(b[i]) !== b[i]) out[i] = meaning(flushed(a[i]), flushed(b[i]), 0, kind);
        // A zero may have either sign.
        if (flushed(out[i]) === 0) out[i] = this.biased ? -0 : 0;
      }
    };
  }

  result(
    node: Compute | TextureCall,
    results: readonly Register[],
    operands: readonly Register[],
  ): LaneLoop | undefined {
    if ((node.type as VectorType).kind !== 'f32') return undefined;
    const disturb =
      (size: ErrorSize): LaneLoop =>
      (start, end) => {
        results.forEach(({ floats, bits }, k) => {
          for (let i = start; i < end; i++) floats[i] += size(k, i) * chance(bits[i], this.seed);
        });
      };
    if (node.operation === '+' || node.operation === '-') {
      const error = this.regroupingError(node as Compute, operands);
      return error && disturb(error);
    }
    // Many devices work this out as a + (b - a) * t.
    if (node.operation === 'mix') {
      const [a, b, t] = [0, 1, 2].map((i) => operands.slice(i * results.length, (i + 1) * results.length));
      const step: ErrorSize = (k, i) => Math.abs((floatAt(b, k, i) - floatAt(a, k, i)) * floatAt(t, k, i));
      return disturb((k, i) => ROUNDING * (step(k, i) + Math.abs(floatAt(results, k, i))));
    }
    const error = RELATIVE_ERRORS[node.operation];
    return error === undefined ? undefined : disturb((k, i) => error * Math.abs(results[k].floats[i]));
  }

  samplingError(): number {
    return EXAGGERATION * SUBTEXEL * (2 * this.next() - 1);
  }

  /** A compiler may turn `(x + y) + z` into `x + (y + z)`, which can round where the source's order does not. */
  private regroupingError(node: Compute, operands: readonly Register[]): ErrorSize | undefined {
    const leftCount = scalarCount(node.args[0].type);
    const sides = [operands.slice(0, leftCount), operands.slice(leftCount)];
    this.terms.set(node, sides);
    const pairs = node.args.flatMap((arg, side) => this.terms.get(arg)?.map((term) => [term, sides[1 - side]]) ?? []);
    if (!pairs.length) return undefined;
    return (k, lane) => {
      let error = 0;
      for (const [term, other] of pairs) {
        const sum = Math.abs(floatAt(term, k, lane)) + Math.abs(floatAt(other, k, lane));
        if (Math.fround(sum) !== sum) error = Math.max(error, ULP * sum);
      }
      return error;
    };
  }

  private errorOf(primitive: Primitive, result: Register, a: Float32Array, b: Float32Array): LaneLoop | undefined {
    const { floats, bits } = result;
    const sign = ['-', '*', '+'].indexOf(primitive) - 1;
    if (sign >= -1) return (start, end) => round(start, end, result, a, b, sign, this.seed);
    if (primitive === 'toHalfBits') {
      return (start, end) => {
        // Either neighbouring half will do.
        for (let i = start; i < end; i++) bits[i] = toHalfBits(a[i] * (1 + 2 ** -10 * chance(bits[i], this.seed)));
      };
    }
    if (primitive === 'toI32' || primitive === 'toU32') {
      return (start, end) => {
        for (let i = start; i < end; i++) if (Number.isNaN(a[i])) bits[i] = this.seed;
      };
    }
    if (primitive === '%') {
      return (start, end) => {
        for (let i = start; i < end; i++) {
          const error = ROUNDING * chance(bits[i], this.seed);
          const taken = b[i] * Math.trunc((a[i] / b[i]) * (1 + 2 * error));
          const rest = a[i] - (Math.fround(taken) === taken ? taken : taken * (1 + error));
          floats[i] = Number.isFinite(rest) ? rest : INDETERMINATE[this.seed & 7];
        }
      };
    }
    const accuracy = APPROXIMATIONS[primitive];
    if (!accuracy) return undefined;
    const identity = Object.keys(APPROXIMATIONS).indexOf(primitive);
    return (start, end) => {
      const { seed, biased } = this;
      const bias = chance(identity, seed);
      for (let i = start; i < end; i++) {
        const error = EXAGGERATION * accuracy(Math.abs(floats[i]), a[i], b[i]);
        const value = floats[i] + error * (biased ? bias : chance(bits[i], seed));
        floats[i] = value - value === 0 ? value : INDETERMINATE[seed & 7];
      }
    };
  }
}
