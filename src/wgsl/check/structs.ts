import { layOutStruct, type MemberLayout } from '../../ir/layout.js';
import { fail } from '../fault.js';
import type { Field, Struct } from '../syntax/tree.js';
import type { Context } from './context.js';
import { checkTypeLimits, resolveType } from './type-names.js';
import { has, NOT_PLAIN, OVERRIDE_SIZED, quote, RUNTIME_SIZED, type Kind, type WgslType } from './types.js';

function member(context: Context, field: Field, isLast: boolean): MemberLayout<Kind> {
  const { name, span } = field;
  const type = resolveType(context, field.type);
  const isRuntimeSized = has(type, RUNTIME_SIZED);
  if (has(type, NOT_PLAIN | OVERRIDE_SIZED) || (isRuntimeSized && type.form === 'struct')) {
    fail(`a struct cannot hold ${quote(type)}`, span);
  }
  if (isRuntimeSized && !isLast) fail('only the last member can be a runtime-sized array', span);
  return field.attributes.length ? context.part('attributedLayout')(context, field, type) : { name, type };
}

export function declareStruct(context: Context, struct: Struct): WgslType {
  const names = new Set<string>();
  const members = struct.members.map((field, i) => {
    if (names.has(field.name)) fail(`'${field.name}' is already a member`, field.span);
    names.add(field.name);
    return member(context, field, i === struct.members.length - 1);
  });
  return checkTypeLimits(layOutStruct(struct.name, members), struct.span);
}
