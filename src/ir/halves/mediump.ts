// Halves for WebGL2. The device is free to keep more digits, so a value is rounded only where they would show as more
// than accuracy.
import type { Operation } from '../builtins.js';
import type { Compute, Instruction, Value } from '../nodes.js';
import { constant, U32, type Builder } from '../passes/rewrite.js';
import { partType } from '../types.js';
import type { Emulation } from './index.js';
import { kindOf, Lowerer, PAIR } from './lower-values.js';
import { partsOf } from './parts.js';

/** These jump, or give another kind. */
const DISCRETE = /^([<>]=?|[=!]=|%|ceil|convert|floor|fract|frexp|modf|round|sign|step|trunc)$/;
/** GLSL promises nothing for the other built-ins at this precision. */
const MAY_BE_MEDIUMP = /^([-+*]|cross|dot|fma|mix)$/;

class MediumpLowerer extends Lowerer {
  /** Values that are known to have no more digits than a half. */
  private readonly rounded = new Set<Value>();

  protected override instruction(code: Builder, node: Instruction, original: Instruction): Value {
    const rearranges = node.op === 'construct' || node.op === 'extract' || node.op === 'swizzle';
    if (rearranges && node.args.every((arg) => this.isRounded(arg))) this.rounded.add(node);
    return super.instruction(code, node, original);
  }

  protected override operand(code: Builder, half: Value, operation: Operation): Value {
    if (MAY_BE_MEDIUMP.test(operation)) return code.compute('mediump', half.type, half);
    return DISCRETE.test(operation) && !this.isRounded(half) ? this.round(code, half) : half;
  }

  protected override mustRound(operation: Operation): boolean {
    return operation === 'convert';
  }

  protected override round(code: Builder, value: Value): Value {
    return this.known(super.round(code, value));
  }

  protected override unpack(code: Builder, node: Compute): Value {
    return this.known(super.unpack(code, node));
  }

  // These two are in primitives, since the packing built-ins would have the formulas of all the others downloaded.
  protected override toWord(code: Builder, pair: Value): Value {
    const [low, high] = partsOf(code, pair).map((half) =>
      code.compute('&', U32, code.compute('toHalfBits', U32, half), constant(U32, 0xffff)),
    );
    return code.compute('|', U32, low, code.compute('<<', U32, high, constant(U32, 16)));
  }

  protected override toPair(code: Builder, word: Value): Value {
    const width = constant(U32, 16);
    const halves = [code.compute('<<', U32, word, width), word].map((raised) =>
      code.compute('fromHalfBits', partType(PAIR), code.compute('>>', U32, raised, width)),
    );
    return code.add('construct', PAIR, halves);
  }

  /** An index has no digits to lose. */
  private isRounded(value: Value): boolean {
    return value.op === 'constant' || this.rounded.has(value) || /^[iu]32$/.test(kindOf(value) ?? '');
  }

  private known(value: Value): Value {
    this.rounded.add(value);
    return value;
  }
}

/** On WebGL2 an atomic takes a sort, so lone halves go to an overlay. */
export const MEDIUMP: Emulation = { Arithmetic: MediumpLowerer, loneHalves: 'overlay' };
