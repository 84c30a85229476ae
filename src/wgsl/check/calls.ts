import type { Span } from '../../ir/errors.js';
import type { Func } from '../../ir/nodes.js';
import { BUILTINS, FLOAT_PART_BUILTINS, type FloatPartBuiltin, type PlainBuiltin } from '../../ir/signatures.js';
import { fail, IS_WHOLE, notForCompute, unsupported } from '../fault.js';
import type { Call } from '../syntax/tree.js';
import { construct, inferType } from './constructors.js';
import type { Context, Operand } from './context.js';
import { value } from './expressions.js';
import { convert, nodeOf } from './operands.js';
import { noOverload, operate } from './operations.js';
import { predeclaredType, resolveType, templateOf } from './type-names.js';
import { U32 } from './types.js';

const INFERRED_TYPE = /^(array|vec[234]|mat[234]x[234])$/;
// Each of these finds at least the built-ins of one part.
const ON_BITS = /Bit|Zeros|[pP]ack|F16/;
const WAITS = /Barrier$|^workgroup/;
const FRAGMENT_ONLY = /^((dpd[xy]|fwidth)(Coarse|Fine)?|textureSample(Bias|Compare)?)$/;
const SUBGROUP = /^(subgroup[A-Z]|quad(Broadcast|Swap))/;
const BUFFER_VIEW = /^buffer(View|ArrayView|Length)$/;

function callFunction(context: Context, callee: Func, args: readonly Operand[], span: Span): Operand {
  const { name, parameters, result } = callee;
  if (args.length !== parameters.length) {
    fail(
      `'${name}' takes ${parameters.length} argument${parameters.length === 1 ? '' : 's'}, not ${args.length}`,
      span,
    );
  }
  const nodes = args.map((arg, i) => nodeOf(convert(context, arg, parameters[i].type)));
  context.passesPointer ||= args.some(({ type }) => type.form === 'pointer');
  return context.emit({ op: 'call', callee }, nodes, span, result);
}

function arrayLength(context: Context, args: readonly Operand[], span: Span): Operand {
  const type = args[0]?.type;
  const isValid = args.length === 1 && type.form === 'pointer' && type.target.form === 'array' && !type.target.count;
  return isValid
    ? context.emit({ op: 'arrayLength' }, [args[0].node!], span, U32)
    : noOverload('arrayLength', args, span);
}

function callPredeclared(context: Context, { callee, span }: Call, args: readonly Operand[]): Operand {
  const { name, template } = callee;
  if (name === 'bitcast')
    return context.part('bits').bitcast(context, resolveType(context, templateOf(callee, 1)[0]), args, span);
  if (!template) {
    if (name !== 'negate' && typeof BUILTINS[name as PlainBuiltin] === 'string') {
      return operate(context, name as PlainBuiltin, args, span);
    }
    if (FLOAT_PART_BUILTINS.includes(name as FloatPartBuiltin)) {
      return context.part('floats').floatPartCall(context, name as FloatPartBuiltin, args, span);
    }
    if (INFERRED_TYPE.test(name)) return construct(context, inferType(context, name, args, span), args, span);
    if (name === 'arrayLength') return arrayLength(context, args, span);
    if (IS_WHOLE && FRAGMENT_ONLY.test(name)) throw notForCompute(name, span);
    const result =
      (WAITS.test(name) && context.part('barriers').barrierCall(context, name, args, span)) ||
      (name.startsWith('atomic') && context.part('atomicCall')(context, name, args, span)) ||
      (ON_BITS.test(name) && context.part('bits').bitCall(context, name, args, span)) ||
      (name.startsWith('texture') && context.part('textures').textureCall(context, name, args, span));
    if (result) return result;
    if (IS_WHOLE && SUBGROUP.test(name)) context.needsExtension('subgroups', name, span);
  }
  if (IS_WHOLE && BUFFER_VIEW.test(name)) unsupported(`'${name}'`, span);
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
    mustUse = result.type.form !== 'void' && result.node?.op !== 'atomic';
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
