import type { Operation } from '../builtins.js';
import { alignOf, roundUp, sizeOf } from '../layout.js';
import type { Compute, Constant, Func, Global, Instruction, Program, Value } from '../nodes.js';
import { rewriteBlock, U32, type Builder, type Rule } from '../passes/rewrite.js';
import { vectorType, type StructType, type Type } from '../types.js';
import { fromScalars, partsOf, reinterpret, scalarsOf } from './parts.js';
import { Rounding } from './rounding.js';
import { holdsHalves } from './units.js';

/** Given halves, these give halves. */
const EXACT =
  /^(abs|ceil|clamp|faceForward|floor|frexp|max|min|modf|negate|round|saturate|select|sign|step|transpose|trunc)$/;
export const PAIR = /* @__PURE__ */ vectorType<'f32'>('f32', 2);

/** Rounds each result to a half. */
export class Lowerer {
  readonly values = new Map<Value, Value>();
  readonly rounding: Rounding;
  private readonly structs = new Map<Type, StructType>();
  private readonly functions = new Map<Func, Func>();

  constructor({ entry }: Program) {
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
    return this.instruction(code, { ...given, args, type: this.type(given.type) }, original);
  };

  /** `node` has f32s where `original` has halves. */
  protected instruction(code: Builder, node: Instruction, original: Instruction): Value {
    if (node.op === 'call') return code.keep({ ...node, callee: this.functions.get(node.callee)! });
    if (node.op !== 'compute') return code.keep(node);
    const [takesHalves, givesHalves] = [kindOf(original.args[0]) === 'f16', kindOf(original) === 'f16'];
    if (!takesHalves && !givesHalves) return code.keep(node);
    const { operation } = node;
    if (operation === 'bitcast') return takesHalves ? this.pack(code, node) : this.unpack(code, node);
    const args = node.args.map((arg, i) =>
      kindOf(original.args[i]) === 'f16' ? this.operand(code, arg, operation) : arg,
    );
    const changesNothing = operation === 'convert' && kindOf(args[0]) === kindOf(node);
    const result = changesNothing ? args[0] : code.keep({ ...node, args });
    return givesHalves && this.mustRound(operation) ? this.round(code, result) : result;
  }

  /** What an operation is given for a half. */
  protected operand(_code: Builder, half: Value, _operation: Operation): Value {
    return half;
  }

  protected mustRound(operation: Operation): boolean {
    return !EXACT.test(operation);
  }

  protected round(code: Builder, value: Value): Value {
    if (value.type.form !== 'matrix') return this.rounding.apply(code, value);
    const columns = partsOf(code, value).map((column) => this.rounding.apply(code, column));
    return code.add('construct', value.type, columns);
  }

  protected toWord(code: Builder, pair: Value): Value {
    return code.compute('pack2x16float', U32, pair);
  }

  protected toPair(code: Builder, word: Value): Value {
    return code.compute('unpack2x16float', PAIR, word);
  }

  private pack(code: Builder, { args: [halves], type }: Compute): Value {
    if (type.form === 'scalar') return reinterpret(code, this.toWord(code, halves), type);
    const pairs = [0, 2].map((first) => code.add('swizzle', PAIR, [halves], { components: [first, first + 1] }));
    const words = pairs.map((pair) => this.toWord(code, pair));
    return reinterpret(code, fromScalars(code, vectorType('u32', 2), words), type);
  }

  protected unpack(code: Builder, { args: [bits], type }: Compute): Value {
    const pairs = scalarsOf(code, bits).map((word) => this.toPair(code, reinterpret(code, word, U32)));
    return pairs.length > 1 ? code.add('construct', type, pairs) : pairs[0];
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

export function kindOf({ type }: Value): string | undefined {
  return 'kind' in type ? type.kind : undefined;
}

/** Holds each half in an f32. No buffer may hold one: see `lowerBuffers`. */
export function lowerValues(program: Program, lowerer: Lowerer): Program {
  const globals = program.globals.map((global) => lowerer.global(global));
  const callees = program.functions.map((func) => lowerer.func(func));
  const entry = lowerer.func(program.entry);
  const functions = [...lowerer.rounding.functions.values(), ...callees];
  return { ...program, globals, functions, entry, enablesHalves: false };
}
