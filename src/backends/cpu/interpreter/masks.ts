// Sets of lanes. A lane is one invocation of the batch that is being run in lockstep.

/** Does something for the lanes from `start` up to `end`. */
export type LaneLoop = (start: number, end: number) => void;

/** Computing this many idle lanes costs less than starting another loop after them. */
const NEGLIGIBLE_GAP = 12;

/** An immutable set of lanes. */
export class Mask {
  readonly count: number = 0;
  /** `runs` with the small gaps closed, for work that does no harm to idle lanes. */
  readonly spans: number[] = [];

  /** `runs` holds the start and end of each stretch of lanes, in order. */
  constructor(readonly runs: readonly number[]) {
    const { spans } = this;
    for (let i = 0; i < runs.length; i += 2) {
      this.count += runs[i + 1] - runs[i];
      if (i && runs[i] - runs[i - 1] <= NEGLIGIBLE_GAP) spans[spans.length - 1] = runs[i + 1];
      else spans.push(runs[i], runs[i + 1]);
    }
  }

  /** Visits exactly the lanes of the set. */
  each(loop: LaneLoop): void {
    const { runs } = this;
    for (let i = 0; i < runs.length; i += 2) loop(runs[i], runs[i + 1]);
  }

  /** Visits the lanes of the set, and perhaps some between them. */
  cover(loop: LaneLoop): void {
    const { spans } = this;
    for (let i = 0; i < spans.length; i += 2) loop(spans[i], spans[i + 1]);
  }

  /** The lanes whose value is `wanted`, and the others. */
  split(values: Int32Array, wanted: number): [Mask, Mask] {
    const { runs } = this;
    const matching: number[] = [];
    const others: number[] = [];
    for (let i = 0; i < runs.length; i += 2) {
      const end = runs[i + 1];
      for (let lane = runs[i]; lane < end;) {
        const start = lane;
        const matches = values[lane++] === wanted;
        if (matches) while (lane < end && values[lane] === wanted) lane++;
        else while (lane < end && values[lane] !== wanted) lane++;
        (matches ? matching : others).push(start, lane);
      }
    }
    if (!others.length) return [this, NO_LANES];
    return matching.length ? [new Mask(matching), new Mask(others)] : [NO_LANES, this];
  }

  /** Joins two sets that have no lane in common. */
  union(other: Mask): Mask {
    const [a, b] = [this.runs, other.runs];
    const runs: number[] = [];
    for (let i = 0, j = 0; i < a.length || j < b.length;) {
      const fromA = j === b.length || (i < a.length && a[i] < b[j]);
      const start = fromA ? a[i++] : b[j++];
      const end = fromA ? a[i++] : b[j++];
      if (runs.length && runs[runs.length - 1] === start) runs[runs.length - 1] = end;
      else runs.push(start, end);
    }
    return new Mask(runs);
  }
}

export const NO_LANES = /* @__PURE__ */ new Mask([]);

/** A place in the code where lanes that took different paths wait for each other. */
export class Join {
  /** The lanes that went into the construct which ends here. */
  entered = NO_LANES;
  private readonly waiting: Mask[] = [];
  private arrivals = 0;
  private count = 0;

  open(entered: Mask): void {
    this.entered = entered;
    this.arrivals = this.count = 0;
  }

  arrive(lanes: Mask): void {
    if (!lanes.count) return;
    this.waiting[this.arrivals++] = lanes;
    this.count += lanes.count;
  }

  /** Gives every lane that arrived, with `last`. If none left by another way, that is the very mask that entered. */
  close(last: Mask): Mask {
    if (this.count + last.count === this.entered.count) return this.entered;
    let all = last;
    for (let i = 0; i < this.arrivals; i++) all = all.count ? all.union(this.waiting[i]) : this.waiting[i];
    return all;
  }
}
