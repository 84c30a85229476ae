import type { Span } from '../../ir/errors.js';
import type { Value } from '../../ir/nodes.js';
import { partCount, partType, type PointerType } from '../../ir/types.js';
import { fail } from '../fault.js';
import type { Context, Operand } from './context.js';
import { accessPart, indexNode, referenceTo, store } from './operands.js';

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
    const part = context.emit({ op: 'extract' }, [stored, indexNode(i)], span, scalar);
    store(context, accessPart(context, vector, indexNode(component), scalar, span), part, span);
  });
}
