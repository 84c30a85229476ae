import type { Listener, VariableAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { LaneLoop } from '../../backends/cpu/interpreter/masks.js';
import type { Register, Scalar } from '../../backends/cpu/interpreter/registers.js';
import type { Compute, Value } from '../../ir/nodes.js';
import type { Primitive } from '../../ir/primitives.js';
import type { ScalarType } from '../../ir/types.js';
import { formatOf, FORMATS, ROUNDING, type FloatFormat } from './accuracy.js';
import { bounded, doubtOf, UNKNOWN, type BoundedRegister } from './register.js';
import type { Regrouping, Widening } from './regrouping.js';
import { conversion, floatRule, flushingError, integerRule, logicalRule, type Rule } from './rules.js';

function allZero(i: number, end: number, bounds: Float32Array): boolean {
  for (; i < end; i++) if (bounds[i] !== 0) return false;
  return true;
}

/** Whether a value is a constant, or comes straight from a binding. */
function isGiven(value: Value): boolean {
  if (value.op === 'global') return !!value.slot;
  if (value.op === 'constant') return true;
  const isPart = value.op === 'load' || value.op === 'access' || value.op === 'extract' || value.op === 'swizzle';
  return isPart && isGiven(value.args[0]);
}

/** Carries bounds through operations and variables. */
export class Arithmetic implements Listener {
  constructor(
    private readonly machine: Machine,
    private readonly regrouping: Regrouping,
  ) {}

  primitive(primitive: Primitive, result: Scalar, operands: readonly Scalar[]): void {
    if (primitive === 'select') return this.select(result, operands);
    const [from, to] = [formatOf(operands[0].kind), formatOf(result.kind)];
    const format = to ?? from ?? FORMATS.f32;
    const isLogical = result.kind === 'bool' && (primitive === '&' || primitive === '|');
    let rule: Rule;
    if (to && to !== from && primitive !== 'fromHalfBits') rule = conversion(!!from);
    else if (to || from) rule = floatRule(primitive);
    else rule = isLogical ? logicalRule(+(primitive === '|')) : integerRule;

    const out = bounded(result.register);
    const [first, second = first] = operands.map(({ register }) => bounded(register));
    const [r, a, b = a] = [result, ...operands].map(({ register, kind }) => register.view(kind));
    const [widenFirst, widenSecond] = operands.map(
      (operand, side) =>
        from && (this.flushingOf(operand) ?? this.regrouping.wideningOf(primitive, operands, side, from)),
    );
    const loop: LaneLoop = (start, end) => {
      const ea = widenFirst ? widenFirst(start, end) : first.bounds;
      const eb = widenSecond ? widenSecond(start, end) : second.bounds;
      rule(start, end, out.overwrite(), r, a, ea, b, eb, format);
    };
    if (to) return this.machine.emit(() => this.forLanesOf(out, loop));
    this.emitDiscrete(out, from ? undefined : [first, second], loop);
  }

  derived(results: readonly Register[], operands: readonly Register[]): void {
    const sources = operands.map(bounded);
    for (const out of results.map(bounded)) {
      this.emitDiscrete(out, sources, (start, end) => {
        const bounds = out.overwrite().fill(0, start, end);
        for (const { bounds: more } of sources)
          for (let i = start; i < end; i++) bounds[i] = doubtOf(bounds[i] + more[i]);
      });
    }
  }

  /** Allows for what a device may do differently with a built-in as a whole. */
  computed(node: Compute, results: readonly Register[], args: readonly (readonly Scalar[])[]): void {
    const format = formatOf((node.type as ScalarType).kind);
    const valueOf = (arg: number, k: number): BoundedRegister => bounded(args[arg][k % args[arg].length].register);
    results.forEach((result, k) => {
      const adjust = this.adjustmentFor(node, format, bounded(result), (arg) => valueOf(arg, k));
      if (!adjust) return;
      const out = bounded(result);
      const operands = args.map((_, arg) => valueOf(arg, k));
      this.machine.emitPure([out], [out, ...operands], (start, end) => {
        const bounds = out.exact ? out.overwrite().fill(0) : out.bounds;
        for (let i = start; i < end; i++) bounds[i] = adjust(i, bounds[i]);
      });
    });
  }

  /** The interpreter moves bounds with whole registers, but not with an index that differs between lanes. */
  variable({ mode, cells, offset, address, values }: VariableAccess): void {
    if (!address) return;
    const { machine } = this;
    const at = bounded(address);
    const move = (lane: number, value: BoundedRegister, k: number): void => {
      const cell = at.bitsAt(lane) < 0 ? undefined : bounded(cells[at.bitsAt(lane) + offset + k]);
      const [to, from] = mode === 'read' ? [value, cell] : [cell, value];
      const bound = from ? from.boundAt(lane) : 0;
      if (to && (bound !== 0 || !to.exact)) to.amend()[lane] = bound;
    };
    const [moved, reachable] = [values.map(bounded), (mode === 'read' ? values : cells).map(bounded)];
    const loop: LaneLoop = (start, end) => {
      for (let lane = start; lane < end; lane++) {
        if (!at.uniform) for (let k = 0; k < moved.length; k++) move(lane, moved[k], k);
        if (at.boundAt(lane) !== 0) for (const register of reachable) register.amend()[lane] = UNKNOWN;
      }
    };
    machine.emit(() => {
      if (!at.uniform || !at.exact) machine.active.each(loop);
    });
  }

  /** A device may flush a constant too, and in halves so common a one as 1e-5 is a denormal. */
  private flushingOf({ register, kind }: Scalar): Widening | undefined {
    const format = formatOf(kind);
    const error = format && this.machine.isConstant(register) && flushingError(register.floats[0], format);
    if (!error) return undefined;
    const bounds = new Float32Array(this.machine.laneCount).fill(error);
    return () => bounds;
  }

  /** Gives a lane's new bound from its old, where the primitives do not tell all. */
  private adjustmentFor(
    node: Compute,
    format: FloatFormat | undefined,
    { floats }: BoundedRegister,
    arg: (index: number) => BoundedRegister,
  ): ((lane: number, bound: number) => number) | undefined {
    const { operation } = node;
    if (operation === 'bitcast' && !format) {
      const from = !isGiven(node.args[0]) && formatOf((node.args[0].type as ScalarType).kind);
      // A zero that was worked out may have either sign.
      return from ? (i, bound) => (floats[i] === 0 ? bound + from.leastNormal : bound) : undefined;
    }
    if (!format) return undefined;
    const rounding = ROUNDING * format.ulp;
    switch (operation) {
      case 'bitcast':
        return (i, bound) => bound + flushingError(floats[i], format);
      case 'degrees':
      case 'radians':
        return (i, bound) => bound + rounding * Math.abs(floats[i]);
      case 'mix': {
        // Many devices work this out as a + (b - a) * t.
        const [a, b, t] = [0, 1, 2].map((index) => arg(index).floats);
        return (i, bound) => bound + rounding * Math.abs(t[i]) * (Math.abs(a[i]) + 2 * Math.abs(b[i] - a[i]));
      }
      case 'quantizeToF16': {
        const { ulp, leastNormal } = FORMATS.f16;
        const given = arg(0);
        return (i, bound) =>
          bound === 0 ? 0 : given.bounds[i] * (1 + ulp) + ROUNDING * ulp * Math.abs(floats[i]) + leastNormal;
      }
      default:
        return undefined;
    }
  }

  /** Where the condition is in doubt, so is the result, unless the two choices agree within their errors. */
  private select(result: Scalar, operands: readonly Scalar[]): void {
    const out = bounded(result.register);
    const [no, yes, condition] = operands.map(({ register }) => bounded(register));
    const isFloat = !!formatOf(result.kind);
    this.emitUnlessExact(out, [no, yes, condition], (start, end) => {
      const bounds = out.overwrite();
      const [ea, eb, doubts, choices] = [no.bounds, yes.bounds, condition.bounds, condition.bits];
      for (let i = start; i < end; i++) {
        if (doubts[i] === 0) bounds[i] = choices[i] ? eb[i] : ea[i];
        else if (!isFloat) bounds[i] = doubtOf(ea[i] + eb[i] + (no.bits[i] === yes.bits[i] ? 0 : doubts[i]));
        else bounds[i] = Math.abs(no.floats[i] - yes.floats[i]) <= ea[i] + eb[i] ? 2 * (ea[i] + eb[i]) : UNKNOWN;
      }
    });
  }

  /** Visits the lanes that the interpreter has just given a value. */
  private forLanesOf(out: BoundedRegister, loop: LaneLoop): void {
    if (out.uniform) loop(0, 1);
    else this.machine.active.cover(loop);
  }

  private emitUnlessExact(out: BoundedRegister, sources: readonly BoundedRegister[] | undefined, loop: LaneLoop): void {
    this.machine.emit(() => {
      let exact = !!sources;
      for (let i = 0; exact && i < sources!.length; i++) exact = sources![i].exact;
      if (exact) out.exact = true;
      else this.forLanesOf(out, loop);
    });
  }

  /** For an integer or a bool. Finding that it came out exact spares all that is worked out from it. */
  private emitDiscrete(out: BoundedRegister, sources: readonly BoundedRegister[] | undefined, loop: LaneLoop): void {
    let exact = true;
    const inspect: LaneLoop = (start, end) => void (exact &&= allZero(start, end, out.bounds));
    this.emitUnlessExact(out, sources, loop);
    this.machine.emit(() => {
      if (out.exact) return;
      exact = true;
      if (out.uniform) inspect(0, 1);
      else this.machine.active.each(inspect);
      out.exact = exact;
    });
  }
}
