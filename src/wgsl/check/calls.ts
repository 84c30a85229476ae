import type { Span } from '../../ir/errors.js';
import type { AtomicOperation, Barrier, Func } from '../../ir/nodes.js';
import { BUILTINS, type BuiltinName } from '../../ir/signatures.js';
import { scalarType, VOID } from '../../ir/types.js';
import { fail, notForCompute, unsupported } from '../fault.js';
import type { Call } from '../syntax/tree.js';
import { bitcast, construct, inferType } from './constructors.js';
import type { Context, Operand } from './context.js';
import { value } from './expressions.js';
import { convert, nodeOf } from './operands.js';
import { noOverload, operate } from './operations.js';
import { predeclaredType, resolveType, templateOf } from './type-names.js';
import { converts, isConstructible, resultStruct, U32 } from './types.js';

const INFERRED_TYPE = /^(array|vec[234]|mat[234]x[234])$/;
const ATOMIC = /^atomic(Load|Store|Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak)$/;
const BARRIER = /^(workgroup|storage|texture)Barrier$/;
const FRAGMENT_ONLY = /^((dpd[xy]|fwidth)(Coarse|Fine)?|textureSample(Bias|Compare)?)$/;
const SUBGROUP = /^(subgroup[A-Z]|quad(Broadcast|Swap))/;
const BUFFER_VIEW = /^buffer(View|ArrayView|Length)$/;
const TEXTURE = /^texture(Load|Store|Dimensions|Num|Gather|Sample)/;

function callFunction(context: Context, callee: Func, args: readonly Operand[], span: Span): Operand {
  const { name, parameters, result } = callee;
  if (args.length !== parameters.length) {
    fail(
      `'${name}' takes ${parameters.length} argument${parameters.length === 1 ? '' : 's'}, not ${args.length}`,
      span,
    );
  }
  const nodes = args.map((arg, i) => nodeOf(convert(context, arg, parameters[i].type)));
  return context.emit({ op: 'call', callee }, nodes, span, result);
}

/** The built-ins that take a pointer. Gives `undefined` if the arguments do not suit. */
function memoryCall(
  context: Context,
  name: string,
  [pointer, ...rest]: readonly Operand[],
  span: Span,
): Operand | undefined {
  if (pointer?.type.form !== 'pointer') return undefined;
  const { target, space } = pointer.type;
  const args = [pointer.node!];
  if (name === 'arrayLength') {
    return target.form === 'array' && !target.count && !rest.length
      ? context.emit({ op: name }, args, span, U32)
      : undefined;
  }
  const stored = target.form === 'atomic' ? scalarType(target.kind) : target;
  if (name === 'workgroupUniformLoad') {
    const isValid = space === 'workgroup' && isConstructible(stored) && !rest.length;
    return isValid ? context.emit({ op: 'uniformLoad' }, args, span, stored) : undefined;
  }
  const operation = name.slice('atomic'.length) as AtomicOperation;
  const compares = operation === 'CompareExchangeWeak';
  const count = compares ? 2 : operation === 'Load' ? 0 : 1;
  if (target.form !== 'atomic' || rest.length !== count || !rest.every(({ type }) => converts(type, stored)))
    return undefined;
  args.push(...rest.map((arg) => nodeOf(convert(context, arg, stored))));
  const result = compares ? resultStruct('atomic_compare_exchange', stored) : operation === 'Store' ? VOID : stored;
  return context.emit({ op: 'atomic', operation }, args, span, result);
}

function callPredeclared(context: Context, { callee, span }: Call, args: readonly Operand[]): Operand {
  const { name, template } = callee;
  if (name === 'bitcast') return bitcast(context, resolveType(context, templateOf(callee, 1)[0]), args, span);
  if (!template) {
    if (name !== 'negate' && Object.prototype.hasOwnProperty.call(BUILTINS, name)) {
      return operate(context, name as BuiltinName, args, span);
    }
    if (INFERRED_TYPE.test(name)) return construct(context, inferType(name, args, span), args, span);
    if (ATOMIC.test(name) || name === 'arrayLength' || name === 'workgroupUniformLoad') {
      return memoryCall(context, name, args, span) ?? noOverload(name, args, span);
    }
    const memory = BARRIER.exec(name)?.[1] as Barrier['memory'] | undefined;
    if (memory && !args.length) return context.emit({ op: 'barrier', memory }, [], span);
    if (memory) noOverload(name, args, span);
    if (FRAGMENT_ONLY.test(name)) throw notForCompute(name, span);
    if (TEXTURE.test(name)) return context.part('textures').textureCall(context, name, args, span);
    if (SUBGROUP.test(name)) context.needsExtension('subgroups', name, span);
  }
  if (BUFFER_VIEW.test(name)) unsupported(`'${name}'`, span);
  const type =
    predeclaredType(context, callee) ?? fail(`unknown function '${name}${template ? '<…>' : ''}'`, callee.span);
  return construct(context, type, args, span);
}

export function call(context: Context, node: Call, isStatement: boolean): Operand {
  const { callee, span } = node;
  const args = node.args.map((arg) => value(context, arg));
  const meaning = context.lookUp(callee);
  let result: Operand;
  let mustUse = true;
  if (!meaning) {
    result = callPredeclared(context, node, args);
    mustUse = result.type.form !== 'void' && !ATOMIC.test(callee.name);
  } else if (meaning.is === 'type') result = construct(context, meaning.type, args, span);
  else if (meaning.is === 'value') fail(`'${callee.name}' is a value, not a function`, callee.span);
  else if (meaning.isEntry) fail(`'${callee.name}' is an entry point, which cannot be called`, callee.span);
  else {
    result = callFunction(context, meaning.func, args, span);
    mustUse = meaning.mustUse;
  }
  if (isStatement && mustUse) fail(`the result of '${callee.name}' must be used`, span);
  if (!isStatement && result.type.form === 'void') fail(`'${callee.name}' returns no value`, span);
  return result;
}
