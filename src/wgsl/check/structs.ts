import { alignOf, sizeOf } from '../../ir/layout.js';
import { fail } from '../fault.js';
import { allowAttributes } from '../syntax/statement-parser.js';
import { attributeOf, type Field, type Struct } from '../syntax/tree.js';
import type { Context } from './context.js';
import { checkTypeLimits, resolveType } from './type-names.js';
import {
  has,
  layOutStruct,
  NOT_PLAIN,
  OVERRIDE_SIZED,
  quote,
  RUNTIME_SIZED,
  type MemberLayout,
  type WgslType,
} from './types.js';
import { attributeNumber } from './variables.js';

/** A struct may serve a render stage too, so its members may carry that stage's attributes. */
const MEMBER_ATTRIBUTES = ['align', 'size', 'builtin', 'location', 'interpolate', 'invariant', 'blend_src'];

function member(context: Context, field: Field, isLast: boolean): MemberLayout {
  const { name, span } = field;
  allowAttributes(field.attributes, MEMBER_ATTRIBUTES);
  const type = resolveType(context, field.type);
  const isRuntimeSized = has(type, RUNTIME_SIZED);
  if (has(type, NOT_PLAIN | OVERRIDE_SIZED) || (isRuntimeSized && type.form === 'struct')) {
    fail(`a struct cannot hold ${quote(type)}`, span);
  }
  if (isRuntimeSized && !isLast) fail('only the last member can be a runtime-sized array', span);
  const [alignment, sizing, location] = ['align', 'size', 'location'].map((key) => attributeOf(field, key));
  if (location) attributeNumber(context, location, 0);
  const align = alignment && attributeNumber(context, alignment, alignOf(type));
  if (align && align & (align - 1)) fail("'@align' must be a power of 2", alignment.span);
  if (sizing && isRuntimeSized) fail("a runtime-sized array cannot have '@size'", sizing.span);
  return { name, type, align, size: sizing && attributeNumber(context, sizing, sizeOf(type)) };
}

export function declareStruct(context: Context, struct: Struct): WgslType {
  const names = new Set<string>();
  const members = struct.members.map((field, i) => {
    if (names.has(field.name)) fail(`'${field.name}' is already a member`, field.span);
    names.add(field.name);
    return member(context, field, i === struct.members.length - 1);
  });
  const type = checkTypeLimits(layOutStruct(struct.name, members), struct.span);
  context.structs.set(type, struct);
  return type;
}
