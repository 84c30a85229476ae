import type { Memory } from './expr.js';
import { statementsIn, type Body } from './statements.js';

/** Whether a workgroup variable is first only stored to and then only loaded, and no loop fills it without loading it. */
export function mayBeTile(body: Body, memory: Memory): boolean {
  /** A letter for each access: S for a store, L for a load, and A for an atomic. */
  const accessesIn = (part: Body): string =>
    statementsIn(part)
      .filter((statement) => 'memory' in statement && statement.memory === memory)
      .map(({ op }) => (op === 'store' ? 'S' : op === 'load' ? 'L' : 'A'))
      .join('');
  return (
    memory.space === 'workgroup' &&
    /^S*L+$/.test(accessesIn(body)) &&
    !statementsIn(body).some((statement) => statement.op === 'loop' && accessesIn([statement]).endsWith('S'))
  );
}
