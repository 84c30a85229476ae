import type { DownlevelError } from '../../../ir/errors.js';
import type { Loop, Program } from '../../../ir/nodes.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import { overBudget } from '../../host/dispatch.js';
import { NO_LANES, type Mask } from './masks.js';

/** Where a budget ran out. */
export interface Overrun {
  readonly loop: Loop;
  readonly lane: number;
}

/** Counts each lane's turns of the loops that are not proved finite. */
export class LoopBudget {
  overrun?: Overrun;
  private readonly unproved: ReadonlySet<Loop>;
  private readonly spent: Float64Array;
  /** The same lanes mostly take turn after turn, so their turns are added to `spent` only when the lanes change. */
  private lanes = NO_LANES;
  private turns = 0;
  /** Of `lanes`, the one that has spent most. */
  private leader = 0;

  constructor(
    private readonly program: Program,
    private readonly limit: number,
    laneCount: number,
  ) {
    this.unproved = limit < Infinity ? findUnprovedLoops(program) : new Set();
    this.spent = new Float64Array(this.unproved.size ? laneCount : 0);
  }

  reset(): void {
    this.spent.fill(0);
    this.lanes = NO_LANES;
  }

  /** Gives what charges one turn of a loop, unless the loop is free. */
  chargeFor(loop: Loop): ((lanes: Mask) => void) | undefined {
    if (!this.unproved.has(loop)) return undefined;
    return (lanes) => {
      if (lanes !== this.lanes) this.switchTo(lanes);
      if (++this.turns + this.spent[this.leader] > this.limit) throw this.refusal(loop);
    };
  }

  private switchTo(lanes: Mask): void {
    const { spent, turns } = this;
    this.lanes.each((start, end) => {
      for (let lane = start; lane < end; lane++) spent[lane] += turns;
    });
    let [leader] = lanes.runs;
    lanes.each((start, end) => {
      for (let lane = start; lane < end; lane++) if (spent[lane] > spent[leader]) leader = lane;
    });
    this.lanes = lanes;
    this.turns = 0;
    this.leader = leader;
  }

  private refusal(loop: Loop): DownlevelError {
    this.overrun = { loop, lane: this.leader };
    return overBudget(this.program, loop.span, this.limit);
  }
}
