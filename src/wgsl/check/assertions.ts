import { fail } from '../fault.js';
import type { Assertion } from '../syntax/tree.js';
import { CONST, type Context } from './context.js';
import { condition } from './expressions.js';
import { requireStage } from './operands.js';

export function checkAssertion(context: Context, assertion: Assertion): void {
  const { values } = requireStage(condition(context, assertion.condition), CONST);
  if (!values![0]) fail('this assertion is false', assertion.condition.span);
}
