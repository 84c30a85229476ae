import { scalarType } from '../../ir/types.js';
import { fail } from '../fault.js';
import type { Literal } from '../syntax/tree.js';
import { fits, scalarOf } from './arithmetic.js';
import { CONST, type Context, type Operand, type Scalar } from './context.js';
import { kindOfSuffix } from './type-names.js';
import { BOOL, FLOAT, INT } from './types.js';

export function literal(context: Context, { text, span }: Literal): Operand {
  if (text === 'true' || text === 'false') return { type: BOOL, stage: CONST, span, values: [+(text === 'true')] };
  // In hexadecimal, `f` is a digit until the exponent.
  const [, digits, suffix] = /^(0x[\da-f.]+|.*?)([iufh]?)$/i.exec(text)!;
  const isInteger = /^(0x[\da-f]+|\d+)$/i.test(digits);
  const kind = suffix ? kindOfSuffix(context, suffix, span) : isInteger ? INT : FLOAT;
  const number = !isInteger && /^0x/i.test(digits) ? context.part('floats').hexFloat(digits) : Number(digits);
  const value: Scalar = kind === INT && number < 2 ** 64 ? BigInt(digits) : number;
  if (!fits(value, kind)) fail(`this number does not fit in '${kind}'`, span);
  return { type: scalarType(kind), stage: CONST, span, values: [kind === INT ? value : scalarOf(number, kind)] };
}
