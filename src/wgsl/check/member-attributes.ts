import { alignOf, sizeOf, type MemberLayout } from '../../ir/layout.js';
import { fail } from '../fault.js';
import { allowAttributes } from '../syntax/statement-parser.js';
import { attributeOf, type Field } from '../syntax/tree.js';
import type { Context } from './context.js';
import { has, RUNTIME_SIZED, type Kind, type WgslType } from './types.js';
import { attributeNumber } from './variables.js';

/** A struct may serve a render stage too, so its members may carry that stage's attributes. */
const RENDER_ATTRIBUTES = ['location', 'interpolate', 'invariant', 'blend_src'];

/** Checks the attributes of a struct's member, and gives its layout. */
export function attributedLayout(context: Context, field: Field, type: WgslType): MemberLayout<Kind> {
  allowAttributes(field.attributes, ['align', 'size', 'builtin', ...RENDER_ATTRIBUTES]);
  const location = attributeOf(field, 'location');
  if (location) attributeNumber(context, location, 0);
  const [alignment, sizing] = [attributeOf(field, 'align'), attributeOf(field, 'size')];
  const align = alignment && attributeNumber(context, alignment, alignOf(type));
  if (align && align & (align - 1)) fail("'@align' must be a power of 2", alignment.span);
  if (sizing && has(type, RUNTIME_SIZED)) fail("a runtime-sized array cannot have '@size'", sizing.span);
  return { name: field.name, type, align, size: sizing && attributeNumber(context, sizing, sizeOf(type)) };
}
