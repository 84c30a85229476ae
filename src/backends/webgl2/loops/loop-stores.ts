// What a loop stores, and so whether one pass can run it.
import { countersOf } from '../../../ir/flat/counters.js';
import { capturesOf } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import {
  exitCondition,
  regionsOf,
  statementsIn,
  type Body,
  type Loop,
  type Store,
} from '../../../ir/flat/statements.js';
import { overlapOf, type Extent } from '../plan/overlap.js';

function extentOf(store: Store): Extent {
  return { ...store, size: store.values.length };
}

function endsInBreak(body: Body): boolean {
  return body[body.length - 1]?.op === 'break';
}

/** The stores to shared memory that may run more than once in a loop. One that leads to a `break` cannot. */
export function repeatedStores(body: Body): Store[] {
  return body.flatMap((statement): Store[] => {
    if (statement.op === 'if')
      return regionsOf(statement).flatMap((side) =>
        endsInBreak(side.body) ? storesInLoops(side.body) : repeatedStores(side.body),
      );
    return sharedStores([statement]);
  });
}

function storesInLoops(body: Body): Store[] {
  return sharedStores(statementsIn(body).filter(({ op }) => op === 'loop'));
}

function sharedStores(body: Body): Store[] {
  return statementsIn(body).filter(
    (statement): statement is Store => statement.op === 'store' && statement.memory.space !== 'local',
  );
}

/** Whether a loop has an exit that its counters alone decide. */
function isCounted(graph: Graph, loop: Loop): boolean {
  const counters = countersOf(graph, loop).map(({ capture }) => capture);
  return loop.region.body.some((statement) => {
    const exit = exitCondition(statement);
    const varying = capturesOf(exit ? [exit] : []).filter(({ level }) => level >= loop.level);
    return varying.length > 0 && varying.every((capture) => counters.includes(capture));
  });
}

/** For a loop with no cut in it. Its stores must each keep to one address, so that the last value is all that counts. */
export function fitsOnePass(graph: Graph, loop: Loop): boolean {
  const statements = statementsIn(loop.region.body);
  // A loop that waits for an atomic to change would never see it change within a pass.
  if (statements.some((statement) => statement.op === 'load' && statement.atomic) && !isCounted(graph, loop))
    return false;
  const stores = repeatedStores(loop.region.body).map(extentOf);
  return stores.every(
    (store, i) =>
      store.address.every(({ level }) => level < loop.level) &&
      stores.slice(0, i).every((other) => overlapOf(store, other) !== 'unknown'),
  );
}
