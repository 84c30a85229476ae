// A phase that may loop for longer than a pass can gets an allowance, and the host checks whether that ran out.
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { limitLoops } from '../../../ir/flat/limit-loops.js';
import type { Journal } from '../explain.js';
import { longestRun, type Planning, type Settings } from '../plan/context.js';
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

function mostInOnePass(settings: Settings): number {
  // Strips keep to the budget by themselves.
  return longestRun(settings.abilities, settings.stripped ? Infinity : budgetOf(settings));
}

export function allowanceFor(settings: Settings, loopCount: number): number {
  const underCap = settings.abilities.loopCap / (loopCount > 1 ? LANES : 2);
  return Math.floor(Math.min(mostInOnePass(settings), LONGEST_UNBOUNDED, underCap));
}

/** Gives a phase an allowance of iterations, and says so, unless its `bound` or its code shows that it needs none. */
export function setAllowance(
  { kernel: { graph }, settings }: Planning,
  { body }: Phase,
  host: HostValues,
  bound: number,
  loopCount: number,
): boolean {
  const most = mostInOnePass(settings);
  if (bound <= most || (settings.stripped && mostIterations(graph, body) <= most)) return false;
  host.set(allowanceLeaf(graph), allowanceFor(settings, loopCount));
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
