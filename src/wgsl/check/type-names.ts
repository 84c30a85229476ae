// Turns the name of a type, with its template arguments, into the type.
import { sizeOf } from '../../ir/layout.js';
import { scalarType, vectorType, type Access, type AddressSpace, type PointerType } from '../../ir/types.js';
import { fail, IS_WHOLE, unsupported, type Blame, type Wording } from '../fault.js';
import { checkLimit, MAX_TYPE_BYTES, MAX_TYPE_DEPTH } from '../limits.js';
import type { Expression, Name } from '../syntax/tree.js';
import { CONST, OVERRIDE, type Context } from './context.js';
import { integer } from './expressions.js';
import {
  factsOf,
  has,
  HAS_ATOMIC,
  HAS_BOOL,
  NOT_PLAIN,
  OVERRIDE_SIZED,
  quote,
  RUNTIME_SIZED,
  type Kind,
  type WgslArray,
  type WgslType,
} from './types.js';

const VECTOR = /^vec([234])([iufh]?)$/;
const SCALAR_KINDS: readonly Kind[] = ['f32', 'f16', 'i32', 'u32', 'bool'];

/** What each address space cannot hold. */
const FORBIDDEN_TRAITS: Readonly<Record<AddressSpace, number>> = {
  function: ~HAS_BOOL,
  private: ~HAS_BOOL,
  workgroup: NOT_PLAIN | RUNTIME_SIZED,
  uniform: ~0,
  storage: NOT_PLAIN | HAS_BOOL | OVERRIDE_SIZED,
};

/** The word that an expression is, unless it is anything more or a declaration shadows it. */
export function enumerantName(context: Context, expression: Expression): string {
  return expression.kind === 'name' && !expression.template && !context.declarationOf(expression)
    ? expression.name
    : '';
}

export function enumerant<T extends string>(
  context: Context,
  expression: Expression,
  choices: readonly T[],
  what: Wording,
): T {
  const name = enumerantName(context, expression) as T;
  return choices.includes(name) ? name : fail(`expected ${what}`, expression.span);
}

/** The type of a pointer to a variable, or of a `ptr`, once it is known that the memory can hold `target`. */
export function pointerType(
  context: Context,
  target: WgslType,
  span: Blame,
  spaceName?: Expression,
  accessName?: Expression,
): PointerType<Kind> {
  if (IS_WHOLE && spaceName && enumerantName(context, spaceName) === 'immediate')
    unsupported("the 'immediate' address space", spaceName.span);
  const spaces = Object.keys(FORBIDDEN_TRAITS) as AddressSpace[];
  const space = spaceName ? enumerant(context, spaceName, spaces, 'an address space') : 'function';
  let access: Access = space === 'storage' || space === 'uniform' ? 'read' : 'read_write';
  if (accessName) {
    if (space !== 'storage') fail("only the 'storage' address space takes an access mode", accessName.span);
    access = enumerant<Access>(context, accessName, ['read', 'read_write'], "'read' or 'read_write'");
  }
  if (has(target, FORBIDDEN_TRAITS[space])) fail(`the '${space}' address space cannot hold ${quote(target)}`, span);
  if (access === 'read' && has(target, HAS_ATOMIC)) fail("atomics in storage need 'read_write' access", span);
  return { form: 'pointer', space, access, target };
}

export function checkTypeLimits<T extends WgslType>(type: T, span: Blame): T {
  checkLimit(factsOf(type).depth, MAX_TYPE_DEPTH, 'the nesting of this type', span);
  checkLimit(sizeOf(type), MAX_TYPE_BYTES, 'the size in bytes of this type', span);
  return type;
}

function arrayType(context: Context, [elementName, countExpression]: readonly Expression[], span: Blame): WgslArray {
  const element = resolveType(context, elementName);
  if (has(element, NOT_PLAIN | RUNTIME_SIZED | OVERRIDE_SIZED))
    fail(`an array cannot hold ${quote(element)}`, elementName.span);
  if (!countExpression) return checkTypeLimits({ form: 'array', element }, span);
  // A type is evaluated even on the skipped side of `&&` or `||`.
  const { evaluatesBefore } = context;
  context.evaluatesBefore ||= OVERRIDE;
  const { value, stage } = integer(context, countExpression, OVERRIDE);
  if (value < 1) context.badValue(stage, 'an array needs at least one element', countExpression.span);
  const array: WgslArray = { form: 'array', element, count: stage < context.evaluatesBefore ? value : 1 };
  context.evaluatesBefore = evaluatesBefore;
  if (stage === CONST) return checkTypeLimits(array, span);
  const countedBy = (countExpression.kind === 'name' && context.declarationOf(countExpression)) || countExpression;
  return checkTypeLimits({ ...array, countedBy }, span);
}

export function templateOf({ name, template = [], span }: Name, least: number, most = least): readonly Expression[] {
  if (template.length >= least && template.length <= most) return template;
  fail(`'${name}' takes ${least}${most > least ? ` or ${most}` : ''} template argument${most === 1 ? '' : 's'}`, span);
}

/** The kind of the scalar type that is a name's one template argument. */
export function elementKind<K extends Kind>(context: Context, node: Name, choices: readonly K[]): K {
  const [argument] = templateOf(node, 1);
  const element = resolveType(context, argument);
  if (element.form === 'scalar' && choices.includes(element.kind as K)) return element.kind as K;
  fail(`'${node.name}' cannot hold ${quote(element)}`, argument.span);
}

/** The kind that the last letter of `1u` or `vec3h` stands for. */
export function kindOfSuffix(context: Context, suffix: string, span: Blame): Kind {
  if (suffix !== 'h') return `${suffix}32` as Kind;
  context.needsExtension('f16', 'f16', span);
  return 'f16';
}

/** The predeclared type of this name, if there is one. */
export function predeclaredType(context: Context, node: Name): WgslType | undefined {
  const { name, span } = node;
  if (name === 'f16') context.needsExtension('f16', 'f16', span);
  if (name === 'sampler' || SCALAR_KINDS.includes(name as Kind)) {
    templateOf(node, 0);
    return name === 'sampler' ? { form: 'sampler' } : scalarType(name as Kind);
  }
  const [, size, suffix] = VECTOR.exec(name) ?? [];
  if (suffix) templateOf(node, 0);
  if (size) {
    const kind = suffix ? kindOfSuffix(context, suffix, span) : elementKind(context, node, SCALAR_KINDS);
    return vectorType(kind, Number(size));
  }
  if (name.startsWith('mat')) return context.part('matrices').matrixType(context, node);
  if (name === 'array') return arrayType(context, templateOf(node, 1, 2), span);
  if (name === 'atomic') return { form: 'atomic', kind: elementKind(context, node, ['i32', 'u32']) };
  if (name === 'ptr') {
    const [space, target, access] = templateOf(node, 2, 3);
    return pointerType(context, resolveType(context, target), span, space, access);
  }
  if (IS_WHOLE && (name === 'sampler_comparison' || name === 'buffer')) unsupported(`'${name}'`, span);
  return name.startsWith('texture_') ? context.part('textures').textureType(context, node) : undefined;
}

export function resolveType(context: Context, expression: Expression): WgslType {
  if (expression.kind !== 'name') fail('expected a type', expression.span);
  const meaning = context.lookUp(expression);
  if (meaning && meaning.is !== 'type') fail(`'${expression.name}' is a ${meaning.is}, not a type`, expression.span);
  return (
    meaning?.type ?? predeclaredType(context, expression) ?? fail(`unknown type '${expression.name}'`, expression.span)
  );
}
