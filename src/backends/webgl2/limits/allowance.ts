// A phase that may loop for longer than a pass can gets an allowance, and the host checks whether that ran out.
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { limitLoops } from '../../../ir/flat/limit-loops.js';
import type { Journal } from '../explain.js';
import { longestRun, type Planning } from '../plan/context.js';
import type { Phase, Write } from '../plan/phase.js';
import { budgetOf } from './budget.js';
import { mostIterations } from './iterations.js';

/** One invocation's iterations in a pass whose loops have no known bound. */
const LONGEST_UNBOUNDED = 2 ** 18;
/** A driver that caps loops counts for up to this many invocations together, each of which may be slow in another loop. */
const LANES = 16;
const CHECKED_NOTE =
  'The host cannot bound a loop, so it polls the device, without blocking the page, to check that the loop ended.';

function allowanceLeaf(graph: Graph): Expr {
  return graph.leaf('allowance', HOST);
}

/** Gives a phase an allowance of iterations, and says so, unless its `bound` or its code shows that it needs none. */
export function setAllowance(
  { kernel, settings }: Planning,
  { body }: Phase,
  host: HostValues,
  bound: number,
  loopCount: number,
): boolean {
  const { abilities, stripped } = settings;
  // Strips keep to the budget by themselves.
  const most = longestRun(abilities, stripped ? Infinity : budgetOf(settings));
  // The code's own bound sized the strips, and is at times the tighter one.
  if (bound <= most || (stripped && mostIterations(kernel.graph, body) <= most)) return false;
  const allowance = Math.min(most, LONGEST_UNBOUNDED, abilities.loopCap / (loopCount > 1 ? LANES : 2));
  host.set(allowanceLeaf(kernel.graph), Math.floor(allowance));
  return true;
}

/** The same phase, with loops that stop at its allowance. */
export function withAllowance(graph: Graph, phase: Phase): Phase {
  const { body, map, exhausted } = limitLoops(graph, phase.body, allowanceLeaf(graph));
  const mapWrite = <T extends Write>(write: T): T => ({
    ...write,
    valid: map(write.valid),
    address: write.address.map(map),
    values: write.values.map(map),
  });
  return {
    ...phase,
    body,
    exhausted,
    saved: new Map([...phase.saved].map(([capture, value]) => [capture, map(value)])),
    stores: new Map(
      [...phase.stores].map(([memory, stores]) => [memory, { ...stores, writes: stores.writes.map(mapWrite) }]),
    ),
    updates: phase.updates.map(mapWrite),
  };
}

export function notesOn({ phases }: Journal): string[] {
  return [...phases.keys()].some(({ exhausted }) => exhausted) ? [CHECKED_NOTE] : [];
}
