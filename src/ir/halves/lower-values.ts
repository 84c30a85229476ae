import { alignOf, roundUp, sizeOf } from '../layout.js';
import type { Compute, Constant, Func, Global, Instruction, Program, Value } from '../nodes.js';
import { rewriteBlock, U32, type Builder, type Rule } from '../passes/rewrite.js';
import { vectorType, type StructType, type Type } from '../types.js';
import { fromScalars, partsOf, reinterpret, scalarsOf } from './parts.js';
import { Rounding } from './rounding.js';
import { holdsHalves } from './units.js';

/**
 * `'rounded'` rounds each result to a half. `'mediump'` leaves the device free to keep more digits, and rounds only
 * where they would show as more than accuracy.
 */
export type HalfArithmetic = 'rounded' | 'mediump';

/** Given halves, these give halves. */
const EXACT =
  /^(abs|ceil|clamp|faceForward|floor|frexp|max|min|modf|negate|round|saturate|select|sign|step|transpose|trunc)$/;
/** These jump, or give another kind. */
const DISCRETE = /^([<>]=?|[=!]=|%|ceil|convert|floor|fract|frexp|modf|round|sign|step|trunc)$/;
/** GLSL promises nothing for the other built-ins at this precision. */
const MEDIUMP = /^([-+*]|cross|dot|fma|mix)$/;
const PAIR = /* @__PURE__ */ vectorType<'f32'>('f32', 2);

class Lowerer {
  readonly values = new Map<Value, Value>();
  readonly rounding: Rounding;
  private readonly structs = new Map<Type, StructType>();
  private readonly functions = new Map<Func, Func>();
  /** Values that are known to have no more digits than a half. */
  private readonly rounded = new Set<Value>();

  constructor(
    { entry }: Program,
    private readonly arithmetic: HalfArithmetic,
  ) {
    this.rounding = new Rounding(entry.span);
  }

  global(global: Global): Global {
    if (!holdsHalves(global.type)) return global;
    const type = this.type(global.type) as Global['type'];
    const lowered = { ...global, type, initial: global.initial && this.constant(global.initial) };
    this.values.set(global, lowered);
    return lowered;
  }

  /** Callees come first. */
  func(func: Func): Func {
    const parameters = func.parameters.map((parameter) => ({ ...parameter, type: this.type(parameter.type) }));
    func.parameters.forEach((parameter, i) => this.values.set(parameter, parameters[i]));
    const body = rewriteBlock(func.body, this.rule, this.values);
    this.functions.set(func, { ...func, parameters, result: this.type(func.result), body });
    return this.functions.get(func)!;
  }

  private readonly rule: Rule = (given, code, original) => {
    const args = given.args.map((arg) => (arg.op === 'constant' ? this.constant(arg) : arg));
    const node: Instruction = { ...given, args, type: this.type(given.type) };
    if (node.op === 'call') return code.keep({ ...node, callee: this.functions.get(node.callee)! });
    if (node.op === 'compute') return this.compute(code, node, original);
    const rearranges = node.op === 'construct' || node.op === 'extract' || node.op === 'swizzle';
    if (rearranges && args.every((arg) => this.isRounded(arg))) this.rounded.add(node);
    return code.keep(node);
  };

  private compute(code: Builder, node: Compute, original: Instruction): Value {
    const { operation } = node;
    const [takesHalves, givesHalves] = [kindOf(original.args[0]) === 'f16', kindOf(original) === 'f16'];
    if (!takesHalves && !givesHalves) return code.keep(node);
    if (operation === 'bitcast') return takesHalves ? pack(code, node) : this.known(unpack(code, node));
    const isMediump = this.arithmetic === 'mediump';
    const args = node.args.map((arg, i) => {
      if (!isMediump || kindOf(original.args[i]) !== 'f16') return arg;
      if (MEDIUMP.test(operation)) return code.compute('mediump', arg.type, arg);
      return DISCRETE.test(operation) && !this.isRounded(arg) ? this.round(code, arg) : arg;
    });
    const changesNothing = operation === 'convert' && kindOf(args[0]) === kindOf(node);
    const result = changesNothing ? args[0] : code.keep({ ...node, args });
    const mustRound = isMediump ? operation === 'convert' : !EXACT.test(operation);
    return givesHalves && mustRound ? this.round(code, result) : result;
  }

  private round(code: Builder, value: Value): Value {
    if (value.type.form !== 'matrix') return this.known(this.rounding.apply(code, value));
    const columns = partsOf(code, value).map((column) => this.rounding.apply(code, column));
    return this.known(code.add('construct', value.type, columns));
  }

  /** An index has no digits to lose. */
  private isRounded(value: Value): boolean {
    return value.op === 'constant' || this.rounded.has(value) || /^[iu]32$/.test(kindOf(value) ?? '');
  }

  private known(value: Value): Value {
    this.rounded.add(value);
    return value;
  }

  /** A table that is used in many places stays one node. */
  private constant(constant: Constant): Constant {
    if (!holdsHalves(constant.type)) return constant;
    if (!this.values.has(constant)) this.values.set(constant, { ...constant, type: this.type(constant.type) });
    return this.values.get(constant) as Constant;
  }

  private type(type: Type): Type {
    if (!holdsHalves(type)) return type;
    if (type.form === 'pointer') return { ...type, target: this.type(type.target) };
    if (type.form === 'array') return { ...type, element: this.type(type.element) };
    if (type.form !== 'struct') return { ...type, kind: 'f32' } as Type;
    if (!this.structs.has(type)) this.structs.set(type, this.struct(type));
    return this.structs.get(type)!;
  }

  /** The host sees no such struct now, so any layout will do. */
  private struct(struct: StructType): StructType {
    let [end, align] = [0, 4];
    const members = struct.members.map((member) => {
      const type = this.type(member.type);
      const offset = roundUp(end, alignOf(type));
      [end, align] = [offset + sizeOf(type), Math.max(align, alignOf(type))];
      return { ...member, type, offset };
    });
    return { ...struct, members, align, size: roundUp(end, align) };
  }
}

function kindOf({ type }: Value): string | undefined {
  return 'kind' in type ? type.kind : undefined;
}

function pack(code: Builder, { args: [halves], type }: Compute): Value {
  if (type.form === 'scalar') return reinterpret(code, code.compute('pack2x16float', U32, halves), type);
  const pairs = [0, 2].map((first) => code.add('swizzle', PAIR, [halves], { components: [first, first + 1] }));
  const words = pairs.map((pair) => code.compute('pack2x16float', U32, pair));
  return reinterpret(code, fromScalars(code, vectorType('u32', 2), words), type);
}

function unpack(code: Builder, { args: [bits], type }: Compute): Value {
  const pairs = scalarsOf(code, bits).map((word) =>
    code.compute('unpack2x16float', PAIR, reinterpret(code, word, U32)),
  );
  return pairs.length > 1 ? code.add('construct', type, pairs) : pairs[0];
}

/** Holds each half in an f32. No buffer may hold one: see `lowerBuffers`. */
export function lowerValues(program: Program, arithmetic: HalfArithmetic): Program {
  const lowerer = new Lowerer(program, arithmetic);
  const globals = program.globals.map((global) => lowerer.global(global));
  const callees = program.functions.map((func) => lowerer.func(func));
  const entry = lowerer.func(program.entry);
  const functions = [...lowerer.rounding.functions.values(), ...callees];
  return { ...program, globals, functions, entry, enablesHalves: false };
}
