import type { Memory } from '../../../ir/flat/expr.js';
import { statementsIn, type FlatKernel } from '../../../ir/flat/statements.js';
import { isCut } from '../plan/cuts.js';

/**
 * Whether a kernel's only cuts are atomics that give no result, and that no atomic load or store of their memory
 * follows. It is then one phase, which applies them at its end.
 */
export function neverWaits({ graph, body }: FlatKernel): boolean {
  const updated = new Set<Memory>();
  return statementsIn(body).every((statement) => {
    if (!('memory' in statement)) return !isCut(graph, statement);
    if (statement.op !== 'update') return !(statement.atomic && updated.has(statement.memory));
    updated.add(statement.memory);
    return !statement.results.length;
  });
}
