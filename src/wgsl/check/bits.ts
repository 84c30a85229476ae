// What works on the bits of numbers. Kernels that use one of these often use another.
import { BIT_BUILTINS } from '../../ir/bit-signatures.js';
import type { Span } from '../../ir/errors.js';
import type { Blame } from '../fault.js';
import { fits } from './arithmetic.js';
import { bitcast } from './bitcast.js';
import type { Context, Operand } from './context.js';
import { convertKnown, latestStage } from './operands.js';
import { noOverload, operateAs } from './operations.js';
import { matchOverloads } from './overloads.js';

type BitBuiltin = keyof typeof BIT_BUILTINS;

/** Rejects the arguments that WGSL forbids once they are known, even if the others are not. */
function checkDomain(context: Context, name: BitBuiltin, args: readonly Operand[], span: Blame): void {
  if (name === 'extractBits' || name === 'insertBits') {
    const field = args.slice(-2);
    const [offset, count] = field.map(({ values }) => Number(values?.[0]));
    if (offset + count > 32) context.badValue(latestStage(field), 'the offset and count pass bit 32', span);
  } else if (name === 'pack2x16float' || name === 'quantizeToF16') {
    const [{ stage, values }] = args;
    if (values?.some((value) => !fits(value, 'f16'))) context.badValue(stage, "the result does not fit in 'f16'", span);
  }
}

/** Gives `undefined` if no such built-in has this name. */
function bitCall(context: Context, word: string, operands: readonly Operand[], span: Span): Operand | undefined {
  if (!(word in BIT_BUILTINS)) return undefined;
  const name = word as BitBuiltin;
  const types = operands.map(({ type }) => type);
  const signature = matchOverloads(BIT_BUILTINS[name], types, true);
  if (!signature || signature.kinds[0] === 'f16') noOverload(name, operands, span);
  const args = operands.map((operand, i) => convertKnown(context, operand, signature.kinds[i]));
  checkDomain(context, name, args, span);
  return operateAs(context, name, args, signature.result, span);
}

export const bits = { bitCall, bitcast };
