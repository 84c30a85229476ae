// Runs code that writes no memory for several lanes at once. The lanes share every loop that they would all run alike,
// every value that they agree on and, where their addresses are consecutive, each group of four words.
import { constantOf, reachable, splitOffset, times, type Expr } from './expr.js';
import type { Graph } from './graph.js';
import type { Lanes } from './lanes.js';
import { contains, regionsOf, type Body, type If, type Loop, type Region, type Statement } from './statements.js';

/** A capture as one lane has it. */
type Slot = readonly [capture: Expr, index: number, lane: number];

class Interleaver {
  private readonly done: Map<Expr, Expr>[];
  private readonly all: number[];
  /** What depends on a capture of a statement that each lane runs by itself. */
  private readonly apart = new Map<Expr, boolean>();

  constructor(
    private readonly graph: Graph,
    private readonly lanes: Lanes,
    laneLeaf: Expr,
  ) {
    this.all = times(lanes.count, (lane) => lane);
    this.done = this.all.map((lane) => new Map([[laneLeaf, graph.u32(lane)]]));
  }

  map(root: Expr, lane: number): Expr {
    return this.graph.substitute(root, this.done[lane], (expr) => this.fromFirstLane(expr, lane));
  }

  /** Gives what may be an address in a form that shows its group of four words, and its place there. */
  private mapAddress(address: Expr, lane: number): Expr {
    const { graph } = this;
    const [base, offset] = splitOffset(address);
    const spread = base?.kind === 'u32' && !this.isApart(base) && this.lanes.spreadOf(base);
    if (!spread || spread.alignment < 4) return this.map(address, lane);
    const group = graph.with('/', this.map(base, 0), 4);
    return graph.with('+', graph.with('*', group, 4), offset + lane * spread.stride);
  }

  /** `mask` says which lanes matter here. The others run along, and may compute anything. */
  copy(body: Body, mask: Expr, active = this.all, loop?: Loop): Statement[] {
    return body.flatMap((statement): Statement[] => {
      if (statement.op === 'break')
        return [{ op: 'break', values: this.pick(this.slotsOf(loop!.results, active), statement.values) }];
      if (statement.op !== 'if' && statement.op !== 'loop') throw new TypeError(`lanes cannot run a ${statement.op}`);
      if (active.length === 1 || !this.lanes.diverges(statement)) return [this.inStep(statement, mask, active, loop)];
      if (statement.op === 'if' && this.sharesLoop([statement])) return this.bothSides(statement, mask);
      return active.map((lane) => this.alone(statement, mask, lane));
    });
  }

  private sharesLoop(body: Body): boolean {
    return body.some((statement) =>
      statement.op === 'loop'
        ? !this.lanes.diverges(statement)
        : regionsOf(statement).some((side) => this.sharesLoop(side.body)),
    );
  }

  private fromFirstLane(expr: Expr, lane: number): Expr | undefined {
    const { graph, lanes } = this;
    if (this.isApart(expr)) return undefined;
    const stride = lanes.spreadOf(expr)?.stride;
    if (lane && stride === 0) return this.map(expr, 0);
    if (stride && expr.op === 'capture') return graph.with('+', this.map(expr, 0), lane * stride);
    if (expr.op === 'apply' && '/%'.includes(expr.primitive) && [2, 4].includes(constantOf(expr.args[1])!)) {
      const [dividend, divisor] = expr.args;
      return graph.apply(expr.primitive, this.mapAddress(dividend, lane), divisor);
    }
    return expr.op === 'read' ? graph.read(expr.memory, this.mapAddress(expr.args[0], lane), expr.kind) : undefined;
  }

  private isApart(root: Expr): boolean {
    const { apart } = this;
    for (const expr of reachable([root], (part) => apart.has(part)))
      apart.set(
        expr,
        expr.args.some((arg) => apart.get(arg)),
      );
    return apart.get(root)!;
  }

  /** Only the first lane holds a capture that the others can work out. */
  private slotsOf(captures: readonly Expr[], active: readonly number[]): Slot[] {
    return captures.flatMap((capture, index) =>
      (active.length > 1 && this.lanes.spreadOf(capture) ? [0] : active).map((lane): Slot => [capture, index, lane]),
    );
  }

  private pick(slots: readonly Slot[], values: readonly Expr[]): Expr[] {
    return slots.map(([, index, lane]) => this.map(values[index], lane));
  }

  private define(slots: readonly Slot[], alone: boolean): Expr[] {
    return slots.map(([capture, , lane]) => {
      const copy = this.graph.capture(capture.kind, capture.level);
      this.done[lane].set(capture, copy);
      this.apart.set(capture, alone && !!this.lanes.spreadOf(capture));
      return copy;
    });
  }

  private inStep(statement: If | Loop, mask: Expr, active: number[], loop?: Loop): Statement {
    const alone = active.length === 1;
    const region = ({ body, values }: Region, slots: Slot[], around?: Loop): Region => ({
      body: this.copy(body, mask, active, around),
      values: this.pick(slots, values),
    });
    const results = this.slotsOf(statement.results, active);
    if (statement.op === 'if') {
      const [accept, reject] = regionsOf(statement).map((side) => region(side, results, loop));
      const condition = this.map(statement.condition, active[0]);
      return { op: 'if', condition, accept, reject, results: this.define(results, alone) };
    }
    const carried = this.slotsOf(statement.carried, active);
    return {
      ...statement,
      initial: this.pick(carried, statement.initial),
      carried: this.define(carried, alone),
      region: region(statement.region, carried, statement),
      results: this.define(results, alone),
    };
  }

  /** A lane that does not matter must stay out of loops, which might not end for it. */
  private alone(statement: If | Loop, mask: Expr, lane: number): Statement {
    const copy = this.inStep(statement, mask, [lane]);
    if (!contains([statement], 'loop')) return copy;
    const slots = this.slotsOf(statement.results, [lane]);
    const guarded = this.onlyIf(this.map(mask, lane), { body: [copy], values: this.pick(slots, statement.results) });
    slots.forEach(([capture], i) => this.done[lane].set(capture, guarded.results[i]));
    return guarded;
  }

  /** Each side runs for all lanes if any takes it. Results are selected, so that a NaN of the wrong side cannot leak. */
  private bothSides(statement: If, mask: Expr): Statement[] {
    const { graph, all } = this;
    const { condition } = statement;
    const slots = this.slotsOf(statement.results, all);
    const [accept, reject] = regionsOf(statement).map(({ body, values }, side) => {
      const taken = graph.all([mask, side ? graph.not(condition) : condition]);
      const region = { body: this.copy(body, taken), values: this.pick(slots, values) };
      return this.onlyIf(graph.any(all.map((lane) => this.map(taken, lane))), region);
    });
    slots.forEach(([capture, , lane], i) =>
      this.done[lane].set(capture, graph.choose(this.map(condition, lane), accept.results[i], reject.results[i])),
    );
    return [accept, reject];
  }

  private onlyIf(condition: Expr, accept: Region): If {
    const { graph } = this;
    const reject = { body: [], values: accept.values.map((value) => graph.constant(0, value)) };
    const results = accept.values.map(({ kind, level }) => graph.capture(kind, Math.max(level, 1)));
    return { op: 'if', condition, accept, reject, results };
  }
}

/**
 * `lanes` is the analysis of `region`, in which `laneLeaf` numbers the lanes. The result has each lane's values in
 * turn, and its captures' levels are right only once it has been rewritten.
 */
export function interleaveLanes(graph: Graph, region: Region, lanes: Lanes, laneLeaf: Expr): Region {
  const interleaver = new Interleaver(graph, lanes, laneLeaf);
  const body = interleaver.copy(region.body, graph.true);
  return {
    body,
    values: times(lanes.count, (lane) => region.values.map((value) => interleaver.map(value, lane))).flat(),
  };
}
