import type { Memory } from './expr.js';
import { statementsIn, type Body } from './statements.js';

/** Whether a workgroup variable is first only stored to and then only loaded, and no loop fills it without loading it. */
export function mayBeTile(body: Body, memory: Memory): boolean {
  const accessesIn = (part: Body): string =>
    statementsIn(part)
      .map((statement) => ('memory' in statement && statement.memory === memory ? statement.op : ''))
      .join('');
  return (
    memory.space === 'workgroup' &&
    /^(store)*(load)+$/.test(accessesIn(body)) &&
    !statementsIn(body).some((statement) => statement.op === 'loop' && accessesIn([statement]).endsWith('store'))
  );
}
