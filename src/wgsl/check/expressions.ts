import type { Span } from '../../ir/errors.js';
import type { Instruction } from '../../ir/nodes.js';
import type { PlainBuiltin } from '../../ir/signatures.js';
import { partCount, partType, vectorType, type PointerType } from '../../ir/types.js';
import { fail } from '../fault.js';
import type { Expression, Index, Member, Name, Unary } from '../syntax/tree.js';
import { call } from './calls.js';
import { CONST, OVERRIDE, RUNTIME, type Context, type Operand } from './context.js';
import { literal } from './literals.js';
import {
  accessPart,
  concretize,
  constantOf,
  convert,
  latestStage,
  load,
  nodeOf,
  referenceTo,
  requireStage,
  runtimeOf,
} from './operands.js';
import { operate } from './operations.js';
import { BOOL, factsOf, has, isIntegerScalar, kindOf, OVERRIDE_SIZED, quote, type WgslType } from './types.js';

/** Checks an expression, and emits its instructions. Memory that it stands for is not read. */
export function expression(context: Context, node: Expression): Operand {
  switch (node.kind) {
    case 'literal':
      return literal(context, node);
    case 'name':
      return named(context, node);
    case 'call':
      return call(context, node, false);
    case 'unary':
      return unary(context, node);
    case 'index':
      return indexed(context, node);
    case 'member':
      return member(context, node);
    case 'chain':
      return node.links.reduce(
        (left, { operator, right, span }) =>
          operator === '&&' || operator === '||'
            ? shortCircuit(context, operator === '&&', left, right, span)
            : operate(context, operator as PlainBuiltin, [left, value(context, right)], span),
        value(context, node.first),
      );
  }
}

export function value(context: Context, node: Expression): Operand {
  return load(context, expression(context, node), node.span);
}

export function condition(context: Context, node: Expression): Operand {
  return convert(context, value(context, node), BOOL);
}

function integerOperand(context: Context, node: Expression): Operand {
  const operand = value(context, node);
  if (!isIntegerScalar(operand.type)) fail(`expected an integer, found ${quote(operand.type)}`, node.span);
  return concretize(context, operand);
}

/** An integer that must be known by `latest`. */
export function integer(context: Context, node: Expression, latest = CONST): { value: number; stage: number } {
  const { values, stage } = requireStage(integerOperand(context, node), latest);
  return { value: Number(values![0]), stage };
}

function named(context: Context, name: Name): Operand {
  const meaning = context.lookUp(name) ?? fail(`unknown value '${name.name}'`, name.span);
  if (meaning.is !== 'value') fail(`'${name.name}' is a ${meaning.is}, not a value`, name.span);
  return { ...meaning.operand, span: name.span };
}

function unary(context: Context, { operator, operand, span }: Unary): Operand {
  if (operator === '&') {
    const { node, isReference, components } = expression(context, operand);
    if (!isReference) fail('only a variable, or a part of one, has an address', span);
    const isComponent = node!.op === 'access' && (node!.args[0].type as PointerType).target.form === 'vector';
    if (isComponent || components) fail('a component of a vector has no address', span);
    return runtimeOf(node!, span);
  }
  const argument = value(context, operand);
  if (operator !== '*')
    return operate(context, operator === '-' ? 'negate' : (operator as PlainBuiltin), [argument], span);
  if (argument.type.form !== 'pointer') fail(`expected a pointer, found ${quote(argument.type)}`, operand.span);
  return referenceTo(argument.node!, span);
}

function shortCircuit(context: Context, isAnd: boolean, first: Operand, second: Expression, span: Span): Operand {
  const left = convert(context, first, BOOL);
  const isSettled = left.values?.[0] === +!isAnd;
  const { evaluatesBefore } = context;
  if (isSettled) context.evaluatesBefore = Math.min(evaluatesBefore, left.stage);
  const block: Instruction[] = [];
  const right = context.into(block, () => condition(context, second));
  context.evaluatesBefore = evaluatesBefore;

  const stage = latestStage([left, right]);
  if (stage < RUNTIME) return { ...(isSettled ? left : right), stage, span };
  const type: WgslType = { form: 'pointer', space: 'function', access: 'read_write', target: BOOL };
  const result = context.emit({ op: 'variable', name: isAnd ? 'both' : 'either' }, [nodeOf(left)], span, type).node!;
  context.into(block, () => context.emit({ op: 'store' }, [result, nodeOf(right)], span));
  context.emit({ op: 'if', accept: isAnd ? block : [], reject: isAnd ? [] : block }, [nodeOf(left)], span);
  return load(context, referenceTo(result, span), span);
}

/** The base of `.` or `[]`, where a pointer stands for what it points to. */
function composite(context: Context, node: Expression): Operand {
  const base = expression(context, node);
  return base.type.form === 'pointer' ? referenceTo(base.node!, base.span) : base;
}

/** The part of `base` at `index`. Where both are known, its flat scalars begin at `start`. */
export function part(
  context: Context,
  base: Operand,
  index: Operand,
  type: WgslType,
  start: number,
  span: Span,
): Operand {
  if (base.isReference) return accessPart(context, base.node!, nodeOf(index), type, span);
  const stage = latestStage([base, index]);
  if (stage === RUNTIME) return context.emit({ op: 'extract' }, [nodeOf(base), nodeOf(index)], span, type);
  const { scalars } = factsOf(type);
  const values = base.values!.slice(start, start + scalars);
  if (type.form !== 'array' && type.form !== 'struct') while (values.length < scalars) values.push(0);
  context.spend(values.length, span);
  return { type, stage, span, values };
}

function indexed(context: Context, node: Index): Operand {
  const { span } = node;
  let base = composite(context, node.base);
  if (!['array', 'vector', 'matrix'].includes(base.type.form)) fail(`${quote(base.type)} cannot be indexed`, span);
  let index = integerOperand(context, node.index);
  if (index.stage !== CONST) base = concretize(context, base);
  let position = Number(index.values?.[0] ?? 0);
  if (position < 0 || position >= (partCount(base.type) || Infinity)) {
    const stage = position > 0 && has(base.type, OVERRIDE_SIZED) ? OVERRIDE : index.stage;
    context.badValue(stage, `index ${position} is out of bounds for ${quote(base.type)}`, index.span);
    position = 0;
  }
  if (base.components) index = context.part('rarities').componentAt(context, base.components, index, position, span);
  const type = partType(base.type);
  return part(context, base, index, type, position * factsOf(type).scalars, span);
}

function member(context: Context, { base: baseNode, member: { name, span: nameSpan }, span }: Member): Operand {
  const base = composite(context, baseNode);
  const { type } = base;
  const missing = (): never => fail(`${quote(type)} has no member '${name}'`, nameSpan);
  const at = (index: number, start: number): Operand =>
    part(context, base, constantOf(index, 'u32', span), partType(type, index), start, span);
  if (type.form === 'struct') {
    const { index, start } = factsOf(type).members!.get(name) ?? missing();
    return at(index, start);
  }
  if (type.form !== 'vector' || name.length > 4) return missing();
  const letters = ('xyzw'.includes(name[0]) ? 'xyzw' : 'rgba').slice(0, type.size);
  const components = [...name].map((letter) => {
    const component = letters.indexOf(letter);
    return component < 0 ? missing() : (base.components?.[component] ?? component);
  });
  if (components.length === 1) return at(components[0], components[0]);
  const result = vectorType(kindOf(type)!, components.length);
  if (base.isReference) return { ...base, type: result, span, components };
  if (base.values) return { type: result, stage: base.stage, span, values: components.map((i) => base.values![i]) };
  return context.emit({ op: 'swizzle', components }, [base.node!], span, result);
}
