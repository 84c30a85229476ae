import type { Span } from '../../ir/errors.js';
import { bitcastHalves } from '../../ir/halves/expand.js';
import { seldom } from '../fault.js';
import { constantAlgebra, type Typed } from './arithmetic.js';
import type { Context, Operand } from './context.js';
import { kindOf, type WgslType } from './types.js';

/** A bitcast between halves and 32-bit scalars, of a value that is known before run time. */
export function bitcastKnown(context: Context, source: Operand, type: WgslType, span: Span): Operand {
  seldom();
  const { stage } = source;
  const algebra = {
    ...constantAlgebra((problem) => context.badValue(stage, problem, span)),
    toHalf: ({ value }: Typed): Typed => ({ kind: 'f16', value }),
  };
  const scalars = source.values!.map((value) => ({ kind: kindOf(source.type)!, value }));
  return { type, stage, span, values: bitcastHalves(algebra, scalars, type).map(({ value }) => value) };
}
