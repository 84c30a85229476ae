// `const`, `let` and `var`, in functions and at module scope.
import type { Constant, Global } from '../../ir/nodes.js';
import { fail, type Blame } from '../fault.js';
import { attributeOf, type Attribute, type Variable } from '../syntax/tree.js';
import { checkValueSize, CONST, OVERRIDE, type Context, type Operand } from './context.js';
import { integer, value } from './expressions.js';
import { concretize, convert, nodeOf, referenceTo, requireStage, runtimeOf } from './operands.js';
import { pointerType, resolveType } from './type-names.js';
import { isHandle, quote, type Kind, type WgslType } from './types.js';
import type { PointerType } from '../../ir/types.js';

/** The argument of an attribute such as `@binding`. */
export function attributeNumber(context: Context, { name, args }: Attribute, least: number): number {
  const number = integer(context, args[0]).value;
  if (number < least) fail(`'@${name}' must be at least ${least}`, args[0].span);
  return number;
}

/** The type of a declaration, and its initial value converted to that type. */
export function typeAndInitial(context: Context, variable: Variable): { type: WgslType; initial?: Operand } {
  const type = variable.type && resolveType(context, variable.type);
  if (!variable.initial) return { type: type! };
  const given = value(context, variable.initial);
  const initial = type ? convert(context, given, type) : variable.kind === 'const' ? given : concretize(context, given);
  return { type: initial.type, initial };
}

function variablePointer(context: Context, { template = [], span }: Variable, type: WgslType): PointerType<Kind> {
  if (template.length > 2) fail("'var' takes at most 2 template arguments", span);
  const pointer = pointerType(context, type, span, template[0], template[1]);
  if (pointer.space !== 'storage' && pointer.space !== 'uniform') checkValueSize(type, span);
  return pointer;
}

/** A `const` anywhere, or a `let` or `var` in a function. */
export function declareValue(context: Context, variable: Variable): Operand {
  const { kind, name, span } = variable;
  const { type, initial } = typeAndInitial(context, variable);
  if (kind === 'const') return requireStage(initial!, CONST);
  if (kind === 'let') return runtimeOf(nodeOf(initial!), span);
  const pointer = variablePointer(context, variable, type);
  if (pointer.space !== 'function') fail(`a '${pointer.space}' variable must be declared at module scope`, span);
  return referenceTo(
    context.emit({ op: 'variable', name }, initial ? [nodeOf(initial)] : [], span, pointer).node!,
    span,
  );
}

function slotOf(context: Context, variable: Variable, isBindable: boolean, span: Blame): Global['slot'] {
  const [group, binding] = ['group', 'binding'].map((name) => attributeOf(variable, name));
  if (!isBindable)
    return group || binding ? fail(`'${variable.name}' cannot have '@group' or '@binding'`, span) : undefined;
  if (!group || !binding) fail(`'${variable.name}' needs '@group' and '@binding'`, span);
  return { group: attributeNumber(context, group, 0), binding: attributeNumber(context, binding, 0) };
}

export function declareGlobal(context: Context, variable: Variable): Operand {
  const { name, span, template } = variable;
  const { type, initial } = typeAndInitial(context, variable);
  if (!template && !isHandle(type)) fail(`a module-scope variable of type ${quote(type)} needs an address space`, span);
  const pointer = template && variablePointer(context, variable, type);
  const space = pointer?.space;
  if (space === 'function') fail("a 'function' variable must be declared in a function", span);
  if (initial && space !== 'private')
    fail("at module scope, only a 'private' variable can have an initial value", span);
  const slot = slotOf(context, variable, space !== 'private' && space !== 'workgroup', span);
  const node: Global = {
    op: 'global',
    type: (pointer ?? type) as Global['type'],
    name,
    span,
    ...(slot && { slot }),
    ...(initial && { initial: nodeOf(requireStage(initial, OVERRIDE)) as Constant }),
  };
  return pointer ? referenceTo(node, span) : runtimeOf(node, span);
}
