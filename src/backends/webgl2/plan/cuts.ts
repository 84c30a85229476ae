import type { Graph } from '../../../ir/flat/graph.js';
import { statementsIn, type Statement } from '../../../ir/flat/statements.js';
import { loops } from '../parts.js';

function needsHost(statement: Statement): boolean {
  return statement.op === 'barrier' || statement.op === 'update' || (statement.op === 'loop' && !!statement.strip);
}

/** Whether the host has to step in at a statement. It drives a loop that is a cut. */
export function isCut(graph: Graph, statement: Statement): boolean {
  if (statement.op !== 'loop') return needsHost(statement);
  return statementsIn([statement]).some(needsHost) || !loops.code.fitsOnePass(graph, statement);
}
