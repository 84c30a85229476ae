// What keeps the compiler, and the backends after it, within their stack, memory and time. docs/wgsl.md lists these.
import { fail, type Blame, type Wording } from './fault.js';

export const MAX_SOURCE_BYTES = 2 ** 22;
export const MAX_STATEMENT_DEPTH = 127;
export const MAX_EXPRESSION_DEPTH = 255;
export const MAX_TYPE_DEPTH = 32;
export const MAX_PARAMETERS = 255;
export const MAX_MEMBERS = 16383;
/** Of any type. */
export const MAX_TYPE_BYTES = 2 ** 32 - 1;
/** Of a value, or of a variable that is not a buffer. */
export const MAX_VALUE_BYTES = 2 ** 20;
/** Blocks and calls, counted together from the entry point. */
export const MAX_CALL_DEPTH = 512;
export const MAX_INLINED_INSTRUCTIONS = 2 ** 23;
/** Steps in the parts of the compiler whose cost could otherwise grow faster than the source. */
const BASE_STEPS = 2 ** 22;
const STEPS_PER_CHARACTER = 8;

export function checkLimit(amount: number, limit: number, what: Wording, span: Blame): void {
  if (amount > limit) fail(`${what} is over the limit of ${limit}`, span, 'limit');
}

export type Spend = (steps: number, span: Blame) => void;

export function createBudget(source: string): Spend {
  const most = BASE_STEPS + STEPS_PER_CHARACTER * source.length;
  let spent = 0;
  return (steps, span) => checkLimit((spent += steps), most, 'the number of steps to check this module', span);
}
