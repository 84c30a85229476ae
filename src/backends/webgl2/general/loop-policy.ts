// How long a pass may loop, and what is done about a phase that may loop for longer.
import { sourceError, type DownlevelError, type Span } from '../../../ir/errors.js';
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { limitLoops } from '../../../ir/flat/limit-loops.js';
import type { Program } from '../../../ir/nodes.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import { longestRun, type Planning, type Settings } from '../plan/context.js';
import type { Phase, Write } from '../plan/phase.js';
import type { Repeat } from './outline.js';

/** One invocation's iterations in a pass whose loops have no known bound, and in a strip. */
const LONGEST_UNBOUNDED = 2 ** 18;
const LONGEST_STRIP = 2 ** 14;
/** A driver that caps loops counts for up to this many invocations together, each of which may be slow in another loop. */
const LANES = 16;
/** An iteration that the host drives takes a pass or more, so past the first few it counts as many. */
const FREE_DRIVEN_ITERATIONS = 2 ** 16;
const DRIVEN_WEIGHT = 256;

const unprovedLoops = new WeakMap<Program, ReadonlySet<Span | undefined>>();

function unprovedIn(program: Program): ReadonlySet<Span | undefined> {
  if (!unprovedLoops.has(program))
    unprovedLoops.set(program, new Set([...findUnprovedLoops(program)].map(({ span }) => span)));
  return unprovedLoops.get(program)!;
}

function budgetOf({ program, loopBudget = Infinity }: Settings): number {
  return unprovedIn(program).size ? loopBudget : Infinity;
}

export function stripLength(settings: Settings): number {
  return Math.min(LONGEST_STRIP, settings.abilities.loopCap / 4, budgetOf(settings) / 4);
}

/** The iterations that the host may drive a loop through. */
export function limitOf(settings: Settings, { span, strip }: Repeat): number {
  const budget = budgetOf(settings);
  if (!unprovedIn(settings.program).has(span)) return Infinity;
  return strip ? budget / strip : Math.min(budget, Math.max(FREE_DRIVEN_ITERATIONS, budget / DRIVEN_WEIGHT));
}

export function overrun({ program, loopBudget }: Settings, { span }: Repeat): DownlevelError {
  const message = `this loop used up its budget of ${loopBudget} iterations; if it does end, raise loopBudget`;
  return sourceError('limit', message, program.source, span!);
}

function allowanceLeaf(graph: Graph): Expr {
  return graph.leaf('allowance', HOST);
}

/** Gives a phase an allowance of iterations, and says so, unless its `bound` shows that it needs none. */
export function setAllowance(
  { kernel, settings }: Planning,
  host: HostValues,
  bound: number,
  loopCount: number,
): boolean {
  const { abilities, stripped } = settings;
  // Strips keep to the budget by themselves.
  const most = longestRun(abilities, stripped ? Infinity : budgetOf(settings));
  if (bound <= most) return false;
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
