import { boundedCounter } from '../../../ir/flat/counters.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { regionsOf, type Body } from '../../../ir/flat/statements.js';

/** A bound on the iterations of all loops together that holds in every dispatch. Infinity where there is none. */
export function mostIterations(graph: Graph, body: Body): number {
  return body.reduce((sum, statement) => {
    const inside = regionsOf(statement).reduce((total, region) => total + mostIterations(graph, region.body), 0);
    if (statement.op !== 'loop') return sum + inside;
    const counter = boundedCounter(graph, statement);
    return sum + (counter?.advances ? (counter.max + 2) * (inside + 1) : Infinity);
  }, 0);
}
