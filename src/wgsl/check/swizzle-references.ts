// What can be done to a swizzle of a variable, beyond reading it.
import type { Span } from '../../ir/errors.js';
import type { Value } from '../../ir/nodes.js';
import { partCount, partType, vectorType, type PointerType } from '../../ir/types.js';
import { fail } from '../fault.js';
import { CONST, type Context, type Operand } from './context.js';
import { part } from './expressions.js';
import { accessPart, constantOf, indexNode, referenceTo, store } from './operands.js';
import { operate } from './operations.js';
import { U32 } from './types.js';

/** Turns an index into a swizzle of a variable into an index into the variable. `position` is its value, if known. */
export function componentAt(
  context: Context,
  components: readonly number[],
  index: Operand,
  position: number,
  span: Span,
): Operand {
  if (index.values) return { ...index, values: [components[position]] };
  // Each is stored plus one, so that an index out of range, which extracts zero, stays out of range.
  const values = components.map((component) => component + 1);
  const table = { type: vectorType<'u32'>('u32', components.length), stage: CONST, span, values };
  return operate(context, '-', [part(context, table, index, U32, 0, span), constantOf(1, 'u32', span)], span);
}

/** Assigns to several components of a vector, and leaves the rest untouched. */
export function storeComponents(
  context: Context,
  target: Operand,
  components: readonly number[],
  stored: Value,
  span: Span,
): void {
  const { type } = target;
  const vector = target.node!;
  if (new Set(components).size < components.length) fail('a component is assigned to twice', target.span);
  if (components.length === partCount((vector.type as PointerType).target)) {
    const inverse = components.map((_, i) => components.indexOf(i));
    const whole = context.emit({ op: 'swizzle', components: inverse }, [stored], span, type);
    return store(context, referenceTo(vector, span), whole, span);
  }
  const scalar = partType(type);
  components.forEach((component, i) => {
    const extracted = context.emit({ op: 'extract' }, [stored, indexNode(i)], span, scalar);
    store(context, accessPart(context, vector, indexNode(component), scalar, span), extracted, span);
  });
}
