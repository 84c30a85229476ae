// The code between two barriers, which every gang of a workgroup runs in turn, and the values that outlive it.
import type { Expr, Memory } from '../../../ir/flat/expr.js';
import type { Lanes } from '../../../ir/flat/lanes.js';
import type { Break, Load, Statement } from '../../../ir/flat/statements.js';
import { when, type Gang } from './gang.js';
import { Placer, type Homes } from './placer.js';
import type { Scalar } from './scalar.js';

/** What the segments of one kernel have in common. */
export interface Workgroup {
  readonly gang: Gang;
  readonly homes: Homes;
  readonly invocations: number;
  /** Over the original code. Absent where nothing is known of how lanes differ. */
  readonly lanes?: Lanes;
  /** A word for each invocation, for each value that crosses from one segment to another. */
  readonly slots: Map<Expr, Memory>;
  /** The segment whose own statements give each capture. */
  readonly producers: Map<Expr, Segment>;
  /** The ids of the invocation with a local index, and whether there is one. */
  identify(index: Scalar): [ids: Map<Expr, Expr>, exists: Expr];
}

/** For a loop that invocations leave one by one. */
export interface Departures {
  readonly results: readonly Expr[];
  /** Stands for whether an invocation has left. */
  readonly gone: Expr;
  /** One word, set by any invocation that gets to the end of a segment. */
  readonly anyStayed: Memory;
}

export class Segment extends Placer {
  /** Whether an invocation may leave the loop around it in here. */
  breaks = false;
  private readonly loads: Statement[] = [];
  private readonly work: Statement[] = [];
  private readonly stores: Statement[] = [];
  private readonly exists: Expr;
  private loopDepth = 0;

  constructor(
    private readonly workgroup: Workgroup,
    readonly departures?: Departures,
    private readonly counter = workgroup.gang.counter(),
  ) {
    const { gang, homes, invocations } = workgroup;
    const first = counter.atMost(gang.roundUp(invocations) - gang.size);
    const [ids, exists] = workgroup.identify(counter.plus(gang.lane));
    super(gang, homes, ids, first);
    this.exists = exists;
  }

  add(statement: Statement): void {
    if ('results' in statement) for (const result of statement.results) this.workgroup.producers.set(result, this);
    this.work.push(...this.copy([statement]));
  }

  /** On reaching its end, gives `value` to `target` for later segments. */
  keep(target: Expr, value: Expr): void {
    this.stores.push(this.storeToSlot(target, value));
  }

  /** On reaching its end, puts a value in a word of the workgroup's. */
  signal(word: Memory, value: Expr): void {
    const { gang } = this;
    this.stores.push(gang.store(word, this.counter.like(0), gang.scalar(this.map(value)).as('u32')));
  }

  /** Call this once no later segment can ask for more of its values. */
  finish(): Statement {
    const { gang, graph, departures } = this;
    const present = departures ? graph.not(this.map(departures.gone)) : graph.true;
    let body = [...this.work, ...this.stores];
    if (this.breaks) {
      const region = { body: [...body, { op: 'break', values: [] } as const], values: [] };
      body = [{ op: 'loop', carried: [], initial: [], region, results: [], level: 1 }];
    }
    const runs = graph.all([this.exists, present]);
    const guarded = runs === graph.true ? body : [when(runs, body)];
    return gang.gangLoop(this.counter, this.workgroup.invocations, [...this.loads, ...guarded]);
  }

  protected override settle(expr: Expr): boolean {
    const { gang, graph } = this;
    const { producers, slots } = this.workgroup;
    const producer = producers.get(expr);
    if (producer === this || !(producer || slots.has(expr))) return false;
    if (!slots.has(expr)) producer!.keep(expr, expr);
    const [address, steps] = this.placeOf(expr);
    const word = graph.capture(expr.kind === 'bool' ? 'u32' : expr.kind, 1);
    const load: Load = {
      op: 'load',
      memory: slots.get(expr)!,
      address: [address.expr],
      valid: graph.true,
      results: [word],
    };
    this.loads.push(load);
    const value = gang.scalar(word).as(expr.kind);
    this.done.set(expr, (steps ? value.plus(steps) : value).expr);
    return true;
  }

  protected override statement(statement: Statement): Statement | Statement[] {
    if (statement.op === 'break' && !this.loopDepth) return this.depart(statement);
    const nesting = statement.op === 'loop' ? 1 : 0;
    this.loopDepth += nesting;
    const copy = super.statement(statement);
    this.loopDepth -= nesting;
    return copy;
  }

  private depart({ values }: Break): Statement[] {
    const { results, gone } = this.departures!;
    this.breaks = true;
    const stores = results.map((result, i) => this.storeToSlot(result, values[i]));
    return [...stores, this.storeToSlot(gone, this.graph.true), { op: 'break', values: [] }];
  }

  private storeToSlot(target: Expr, original: Expr): Statement {
    const { gang } = this;
    const { slots, invocations } = this.workgroup;
    const value = gang.scalar(this.map(original));
    if (!slots.has(target)) slots.set(target, gang.scratch(invocations));
    const [address, steps] = this.placeOf(target);
    const word = target.kind === 'bool' ? value.as('u32') : value;
    return gang.store(slots.get(target)!, address, steps ? word.minus(steps) : word);
  }

  /** A value that steps evenly from lane to lane keeps only its first lane, so that once loaded it is still known to step evenly. */
  private placeOf(expr: Expr): [address: Scalar, steps?: Scalar] {
    const { lane } = this.gang;
    const stride = this.workgroup.lanes?.spreadOf(expr)?.stride;
    if (stride === undefined) return [this.first.plus(lane)];
    return [this.first, stride ? lane.times(stride).as(expr.kind) : undefined];
  }
}
