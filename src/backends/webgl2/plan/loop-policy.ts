// How long a pass may loop, and what is done about a phase that may loop for longer.
import { sourceError, type DownlevelError, type Span } from '../../../ir/errors.js';
import { HOST, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { limitLoops } from '../../../ir/flat/limit-loops.js';
import type { Program } from '../../../ir/nodes.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import type { Repeat } from './outline.js';
import type { Phase, Write } from './phase.js';

/** One invocation's iterations in a pass whose loops have no known bound, and in a strip. */
const LONGEST_UNBOUNDED = 2 ** 18;
const LONGEST_STRIP = 2 ** 14;
/** A driver that caps loops counts for up to this many invocations together, each of which may be slow in another loop. */
const LANES = 16;
/** A gather may run a phase this many times in one fragment. */
const MOST_RUNS = 32;
/** An iteration that the host drives takes a pass or more, so past the first few it counts as many. */
const FREE_DRIVEN_ITERATIONS = 2 ** 16;
const DRIVEN_WEIGHT = 256;

export class LoopPolicy {
  private readonly unproved: ReadonlySet<Span | undefined>;
  private readonly budget: number;

  constructor(
    private readonly program: Program,
    private readonly cap: number,
    budget = Infinity,
  ) {
    this.unproved = new Set([...findUnprovedLoops(program)].map(({ span }) => span));
    this.budget = this.unproved.size ? budget : Infinity;
  }

  get stripLength(): number {
    return Math.min(LONGEST_STRIP, this.cap / 4, this.budget / 4);
  }

  /** How many iterations a phase is allowed, unless its bound shows that it needs no allowance. */
  allowance(bound: number, loopCount: number, stripped: boolean): number | undefined {
    // Strips keep to the budget by themselves. The margin is for the loops of helper functions.
    const most = Math.min(0.9 * this.cap, stripped ? Infinity : this.budget);
    return bound <= most
      ? undefined
      : Math.floor(Math.min(most, LONGEST_UNBOUNDED, this.cap / (loopCount > 1 ? LANES : 2)));
  }

  mustRunOnce(bound: number): boolean {
    return bound * MOST_RUNS > this.cap;
  }

  /** The iterations that the host may drive a loop through. */
  readonly limitOf = ({ span, strip }: Repeat): number => {
    const { budget } = this;
    if (!this.unproved.has(span)) return Infinity;
    return strip ? budget / strip : Math.min(budget, Math.max(FREE_DRIVEN_ITERATIONS, budget / DRIVEN_WEIGHT));
  };

  overrun({ span }: Repeat): DownlevelError {
    const message = `this loop used up its budget of ${this.budget} iterations; if it does end, raise loopBudget`;
    return sourceError('limit', message, this.program.source, span!);
  }
}

export function allowanceLeaf(graph: Graph): Expr {
  return graph.leaf('allowance', HOST);
}

/** The same phase, with loops that stop at `allowanceLeaf`. */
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
