import type { Memory } from './expr.js';
import { statementsIn, type Body } from './statements.js';

/** Whether a workgroup variable is first only stored to, and then only loaded. No other can be a mere cache. */
export function mayBeTile(body: Body, memory: Memory): boolean {
  const accesses = statementsIn(body).filter((statement) => 'memory' in statement && statement.memory === memory);
  return memory.space === 'workgroup' && /^(store)*(load)+$/.test(accesses.map(({ op }) => op).join(''));
}
