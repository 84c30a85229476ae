// A compiler may turn `(x + y) + z` into `x + (y + z)`, and with constants `(x + c) * d` into `x * d + c * d`, or
// `x + c < d` into `x < d - c`. Each can round where the source's order cancels exactly, so the sum is then given the
// error of its terms, however small it came out.
import type { Listener, MemoryAccess, VariableAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Register, Scalar } from '../../backends/cpu/interpreter/registers.js';
import type { Primitive } from '../../ir/primitives.js';
import type { PointerType } from '../../ir/types.js';
import { fits, formatOf, ROUNDING, type FloatFormat } from './accuracy.js';
import { bounded } from './register.js';

/** Gives an operand's bounds, in a range of lanes, as the operation that uses it must take them. */
export type Widening = (start: number, end: number) => Float32Array;

type Terms = readonly [Register, Register];

const ADDITIVE: readonly Primitive[] = ['+', '-'];
const WITH_CONSTANTS: readonly Primitive[] = ['*', '/', '<', '<=', '>', '>=', '==', '!='];

function widen(
  i: number,
  end: number,
  out: Float32Array,
  bounds: Float32Array,
  [p, q]: Terms,
  other: Float32Array,
  primitive: Primitive,
  format: FloatFormat,
): void {
  const rounding = ROUNDING * format.ulp;
  const scales = primitive === '*' || primitive === '/';
  const [xs, xStep, ys, yStep] = [p.floats, +!p.uniform, q.floats, +!q.uniform];
  for (; i < end; i++) {
    const x = Math.abs(xs[i * xStep]);
    const y = Math.abs(ys[i * yStep]);
    const z = primitive === '/' ? 1 / other[i] : Math.abs(other[i]);
    const exact = scales ? fits(x * z, format) && fits(y * z, format) : fits(x + z, format) && fits(y + z, format);
    out[i] = exact ? bounds[i] : bounds[i] + rounding * (scales ? x + y : Math.max(x, y) + z);
  }
}

/** Knows, while the kernel is built, which registers hold sums, and which hold what a compiler may know. */
export class Regrouping implements Listener {
  private readonly sums = new Map<Register, Terms>();
  /** Uniforms count, since a backend may build a shader for their values. */
  private readonly steady = new Set<Register>();
  private readonly scratch: readonly Float32Array[];

  constructor(private readonly machine: Machine) {
    this.scratch = [new Float32Array(machine.laneCount), new Float32Array(machine.laneCount)];
  }

  /** Gives nothing where the operand's own bounds will do. */
  wideningOf(
    primitive: Primitive,
    operands: readonly Scalar[],
    side: number,
    format: FloatFormat,
  ): Widening | undefined {
    const terms = this.sums.get(operands[side].register);
    if (!terms || operands.length !== 2 || (primitive === '/' && side === 1)) return undefined;
    const [own, other] = [operands[side].register, operands[1 - side].register];
    const folds = WITH_CONSTANTS.includes(primitive) && this.isSteady(other) && terms.some((x) => this.isSteady(x));
    if (!folds && !ADDITIVE.includes(primitive)) return undefined;
    const out = this.scratch[side];
    return (start, end) => {
      widen(start, end, out, bounded(own).bounds, terms, other.floats, primitive, format);
      return out;
    };
  }

  primitive(primitive: Primitive, { register }: Scalar, operands: readonly Scalar[]): void {
    const [first, second] = operands.map((operand) => operand.register);
    if (operands.every((operand) => this.isSteady(operand.register))) this.steady.add(register);
    if (ADDITIVE.includes(primitive) && formatOf(operands[0].kind)) this.sums.set(register, [first, second]);
    if (primitive === 'negate') this.copy(register, first);
  }

  memory({ global, address, results }: MemoryAccess): void {
    if ((global.type as PointerType).space !== 'uniform' || !this.isSteady(address)) return;
    for (const result of results) this.steady.add(result);
  }

  variable({ mode, cells, offset, address, values }: VariableAccess): void {
    if (address) return;
    values.forEach((value, k) => {
      if (mode === 'read') this.copy(value, cells[offset + k]);
      else this.copy(cells[offset + k], value);
    });
  }

  released(registers: readonly Register[]): void {
    const gone = new Set(registers);
    for (const register of gone) this.steady.delete(register);
    for (const [sum, [p, q]] of this.sums) if (gone.has(sum) || gone.has(p) || gone.has(q)) this.sums.delete(sum);
  }

  private isSteady(register: Register): boolean {
    return this.machine.isConstant(register) || this.steady.has(register);
  }

  private copy(target: Register, source: Register): void {
    const terms = this.sums.get(source);
    if (terms) this.sums.set(target, terms);
    else this.sums.delete(target);
    if (this.isSteady(source)) this.steady.add(target);
    else this.steady.delete(target);
  }
}
