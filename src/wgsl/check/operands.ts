// What can be done with any checked expression: convert it, read it, write to it, or hand it to the IR.
import type { Span } from '../../ir/errors.js';
import type { Constant, Value } from '../../ir/nodes.js';
import { scalarType, type PointerType, type Type } from '../../ir/types.js';
import { fail, type Blame } from '../fault.js';
import { convertScalar, scalarOf } from './arithmetic.js';
import { CONST, RUNTIME, type Context, type Operand, type Scalar } from './context.js';
import {
  concreteKind,
  converts,
  isConstructible,
  kindOf,
  quote,
  U32,
  withKind,
  type Kind,
  type WgslType,
} from './types.js';

export function constantOf(value: number, kind: Kind, span: Blame): Operand {
  return { type: scalarType(kind), stage: CONST, span, values: [scalarOf(value, kind)] };
}

export function runtimeOf(node: Value, span: Blame): Operand {
  return { type: node.type, stage: RUNTIME, span, node };
}

export function referenceTo(node: Value, span: Blame): Operand {
  return { type: (node.type as PointerType).target, stage: RUNTIME, span, node, isReference: true };
}

export function latestStage(operands: readonly Operand[]): number {
  return operands.reduce((latest, { stage }) => Math.max(latest, stage), CONST);
}

/** A table that is used in many places is converted once, and is one node of the IR. */
const convertedTables = /* @__PURE__ */ new WeakMap<readonly Scalar[], Partial<Record<Kind, Scalar[]>>>();
const tableNodes = /* @__PURE__ */ new WeakMap<readonly Scalar[], Constant>();

/** The operand must be concrete, and not a reference. */
export function nodeOf({ node, type, values }: Operand): Value {
  if (node) return node;
  const constant = tableNodes.get(values!) ?? { op: 'constant', type: type as Type, values: values as number[] };
  if (type.form === 'array') tableNodes.set(values!, constant);
  return constant;
}

/** Changes the kind of a value. If that is a change, the value must be known before run time. */
export function convertKnown(context: Context, operand: Operand, to: Kind): Operand {
  const { type, stage, span, values } = operand;
  const from = kindOf(type)!;
  if (from === to) return operand;
  const cache = convertedTables.get(values!) ?? {};
  if (!cache[to]) {
    cache[to] = values!.map((value) => convertScalar(context, value, from, to, stage, span));
    if (type.form === 'array' && stage < context.evaluatesBefore) convertedTables.set(values!, cache);
  }
  return { type: withKind(type, to), stage, span, values: cache[to] };
}

/** Converts as WGSL does unasked, or fails. */
export function convert(context: Context, operand: Operand, type: WgslType): Operand {
  if (!converts(operand.type, type)) fail(`expected ${quote(type)}, found ${quote(operand.type)}`, operand.span);
  return convertKnown(context, operand, kindOf(type)!);
}

export function concretize(context: Context, operand: Operand): Operand {
  const kind = kindOf(operand.type);
  return kind ? convertKnown(context, operand, concreteKind(kind)) : operand;
}

export function requireStage(operand: Operand, stage: number): Operand {
  if (operand.stage > stage)
    fail(`expected a const-expression${stage ? ' or an override-expression' : ''}`, operand.span);
  return operand;
}

export function indexNode(index: number): Constant {
  return { op: 'constant', type: U32, values: [index] };
}

/** A reference to a part of what `pointer` points to. */
export function accessPart(context: Context, pointer: Value, index: Value, target: WgslType, span: Span): Operand {
  const { space, access } = pointer.type as PointerType;
  const { node } = context.emit({ op: 'access' }, [pointer, index], span, { form: 'pointer', space, access, target });
  return referenceTo(node!, span);
}

/** Reads a reference. Any other operand is its own value. */
export function load(context: Context, operand: Operand, span: Span): Operand {
  const { type, node, components } = operand;
  if (!operand.isReference) return operand;
  if (!isConstructible(type)) fail(`a value of type ${quote(type)} cannot be read as a whole`, span);
  const whole = context.emit({ op: 'load' }, [node!], span, (node!.type as PointerType).target);
  return components ? context.emit({ op: 'swizzle', components }, [whole.node!], span, type) : whole;
}

export function store(context: Context, target: Operand, value: Operand, span: Span): void {
  const { type, node, components } = target;
  if (!target.isReference) fail('only a variable, or a part of one, can be assigned to', target.span);
  if ((node!.type as PointerType).access === 'read') fail('this variable is read-only', target.span);
  if (!isConstructible(type)) fail(`a value of type ${quote(type)} cannot be assigned as a whole`, target.span);
  const stored = nodeOf(convert(context, value, type));
  if (components) context.part('rarities').storeComponents(context, target, components, stored, span);
  else context.emit({ op: 'store' }, [node!, stored], span);
}
