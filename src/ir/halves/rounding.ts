// Rounding an f32 to the nearest half, as functions of the program.
import type { Span } from '../errors.js';
import type { Func, Parameter, Value } from '../nodes.js';
import { Builder, constant } from '../passes/rewrite.js';
import { partCount, VOID, type ScalarType, type Type, type VectorType } from '../types.js';

const EXPONENT_BITS = 0x7f800000;
/** The bits of 2 to this power, as an f32. */
const powerBits = (exponent: number): number => (127 + exponent) * 2 ** 23;
const FRACTION_DIGITS = 10;
/** This many more powers of two fit in an f32, so a value that is raised by them overflows where a half would. */
const HEADROOM = 112;

/**
 * Counts the value in steps of a half of its size, and rounds the count. `quantizeToF16` would be shorter, but devices
 * differ in which way it rounds, and on WebAssembly it takes three times the work.
 */
function roundingOf(type: ScalarType | VectorType, span: Span): Func {
  const x: Parameter = { op: 'parameter', type, name: 'x' };
  const code = new Builder([], span);
  const bits: Type = { ...type, kind: 'u32' };
  const splat = (like: Type, value: number): Value =>
    constant(like, ...Array<number>(partCount(like) || 1).fill(value));
  const times = (a: Value, b: Value): Value => code.compute('*', type, a, b);

  const exponent = code.compute('&', bits, code.compute('bitcast', bits, x), splat(bits, EXPONENT_BITS));
  // `clamp` is no primitive, and would have the formulas downloaded.
  const normal = code.compute('max', bits, exponent, splat(bits, powerBits(-14)));
  const size = code.compute('min', bits, normal, splat(bits, powerBits(16)));
  const perStep = code.compute('-', bits, splat(bits, powerBits(FRACTION_DIGITS) + powerBits(0)), size);
  const raisedStep = code.compute('+', bits, size, splat(bits, powerBits(HEADROOM - FRACTION_DIGITS) - powerBits(0)));
  const steps = code.compute('round', type, times(x, code.compute('bitcast', type, perStep)));
  const raised = times(steps, code.compute('bitcast', type, raisedStep));
  code.add('return', VOID, [times(raised, splat(type, 2 ** -HEADROOM))]);
  return { name: 'roundToHalf', parameters: [x], result: type, body: code.block, span };
}

export class Rounding {
  /** By the size of the vector, or 0 for a scalar. */
  readonly functions = new Map<number, Func>();

  constructor(private readonly span: Span) {}

  /** For a scalar or a vector of f32s. */
  apply(code: Builder, value: Value): Value {
    const type = value.type as ScalarType | VectorType;
    const size = partCount(type);
    if (!this.functions.has(size)) this.functions.set(size, roundingOf(type, this.span));
    return code.add('call', type, [value], { callee: this.functions.get(size) });
  }
}
