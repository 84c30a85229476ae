// Copies code on the assumption that it is far from every edge, and gathers the conditions under which it is.
import { conjunctsOf } from '../../../ir/flat/emitter.js';
import { constantOf, HOST, isApply, reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Lanes } from '../../../ir/flat/lanes.js';
import { statementsIn, usesIn, type Body, type Statement } from '../../../ir/flat/statements.js';
import { Copier } from './copier.js';
import type { Gang } from './gang.js';
import { Intervals, isPoint, type Interval } from './intervals.js';
import type { Scalar } from './scalar.js';

/** A memory as seen by reads that are known to be in range. */
export interface Proved extends Memory {
  readonly original: Memory;
}

/** One operand that moves and one that does not. All are of the operation's own kind. */
interface Meeting {
  readonly moving: Scalar;
  readonly movingFirst: boolean;
  readonly low: Scalar;
  readonly high: Scalar;
  readonly fixed: Scalar;
  readonly interval: Interval;
}

export class Assumptions extends Copier {
  readonly intervals: Intervals;
  /** While this is off, code is only given captures of its own. */
  active = true;
  private readonly conditions = new Set<Expr>();
  private readonly boundsChecks = new Set<Expr>();
  private readonly proved = new Map<Memory, Proved>();

  /** With `inLoop`, it looks at what changes from iteration to iteration, and otherwise from lane to lane. */
  constructor(
    private readonly gang: Gang,
    private readonly lanes: Lanes,
    private readonly inLoop: boolean,
  ) {
    super(gang.graph);
    this.intervals = new Intervals(gang, lanes);
  }

  /** Undefined if nothing has been assumed. */
  get condition(): Expr | undefined {
    return this.conditions.size ? this.graph.all([...this.conditions]) : undefined;
  }

  copyAssuming(body: Body, outputs: readonly Expr[] = []): Statement[] {
    const guarded = reachable([...usesIn(body), ...outputs]).filter(
      (expr) => isApply(expr, 'select') && expr.args[1].op === 'read',
    );
    const accesses = statementsIn(body).flatMap((statement) => ('valid' in statement ? [statement.valid] : []));
    for (const valid of [...accesses, ...guarded.map(({ args }) => args[2])]) {
      for (const check of conjunctsOf(this.graph, valid)) this.boundsChecks.add(check);
    }
    for (const expr of [...this.done.keys()]) if (expr.op !== 'capture') this.done.delete(expr);
    this.active = true;
    return this.copy(body);
  }

  override define(captures: readonly Expr[]): Expr[] {
    return captures.map((capture) => {
      const copy = this.graph.capture(capture.kind, capture.level);
      this.done.set(capture, copy);
      this.intervals.inner.set(copy, undefined);
      return copy;
    });
  }

  protected override rewrite(expr: Expr, original: Expr): Expr {
    if (!this.active || expr.source === HOST) return expr;
    if (
      this.intervals.isSettled(expr) &&
      (this.inLoop || (expr.op === 'apply' && !this.boundsChecks.has(original) && this.lanes.spreadOf(expr)))
    )
      return expr;
    if (expr.op === 'read' && original.op === 'read') return this.proveRead(expr);
    if (expr.op !== 'apply' || expr.args.length !== 2) return expr;
    const meeting = this.meet(expr);
    return (meeting && this.simplify(expr, meeting, this.boundsChecks.has(original))?.expr) ?? expr;
  }

  private assume({ sound }: Interval, condition: Scalar, result: Scalar): Scalar | undefined {
    const whole = sound.and(condition).expr;
    if (whole === this.graph.false) return undefined;
    this.conditions.add(whole);
    return result;
  }

  private meet({ args, primitive }: Extract<Expr, { op: 'apply' }>): Meeting | undefined {
    if (!['<', '==', 'min', 'max', '/', '%', '^', '&'].includes(primitive)) return undefined;
    const [a, b] = args.map((arg) => this.intervals.of(arg));
    if (!a || !b || isPoint(a) === isPoint(b)) return undefined;
    const movingFirst = isPoint(b);
    const [interval, point] = movingFirst ? [a, b] : [b, a];
    const [low, high, fixed] = [interval.low, interval.low.plus(interval.width), point.low].map((bits) =>
      bits.as(args[0].kind),
    );
    return { moving: this.gang.scalar(args[movingFirst ? 0 : 1]), movingFirst, low, high, fixed, interval };
  }

  private simplify(expr: Extract<Expr, { op: 'apply' }>, meeting: Meeting, isBoundsCheck: boolean): Scalar | undefined {
    const { moving, movingFirst, low, high, fixed, interval } = meeting;
    const truth = (value: boolean): Scalar => this.gang.scalar(value ? this.graph.true : this.graph.false);
    const test = (value: Scalar): Scalar => (movingFirst ? value.below(fixed) : fixed.below(value));
    const ordered = high.below(low).not();
    if (expr.primitive === '<' && isBoundsCheck)
      return this.assume(interval, ordered.and(test(movingFirst ? high : low)), truth(true));
    // A loop is likely to cross any limit that the host did not set.
    if (this.inLoop && fixed.expr.source !== HOST) return undefined;
    switch (expr.primitive) {
      case '<':
        return this.assume(interval, ordered.and(test(low).equals(test(high))), test(low));
      case 'min':
        return this.assume(interval, ordered.and(fixed.below(high).not()), moving);
      case 'max':
        return this.assume(interval, ordered.and(low.below(fixed).not()), moving);
      case '==':
        return this.inLoop
          ? undefined
          : this.assume(interval, interval.width.below(fixed.minus(low).as('u32')), truth(false));
      default:
        return this.inLoop ? undefined : this.splitLanes(expr, meeting);
    }
  }

  /** Lanes mostly lie in one row of a grid, and in one block of any partner's index. */
  private splitLanes({ primitive }: Extract<Expr, { op: 'apply' }>, meeting: Meeting): Scalar | undefined {
    const { gang } = this;
    const { moving, movingFirst, low, high, fixed, interval } = meeting;
    if (primitive === '^' || primitive === '&') {
      const spread = this.lanes.spreadOf(moving.expr);
      if (spread?.stride !== 1 || spread.alignment < gang.size) return undefined;
      const whole = low.apply(primitive, fixed);
      const result = primitive === '&' ? whole : whole.plus(gang.lane.as(whole.expr.kind));
      return this.assume(interval, fixed.and(gang.size - 1).equals(0), result);
    }
    if (!movingFirst || (constantOf(fixed.expr) ?? Infinity) < 4 * gang.size) return undefined;
    const quotient = low.over(fixed);
    const start = quotient.times(fixed);
    const natural = low.below(0).not().and(high.below(low).not());
    const inOneRow = natural.and(high.minus(start).below(fixed));
    return this.assume(interval, inOneRow, primitive === '/' ? quotient : moving.minus(start));
  }

  private proveRead(read: Extract<Expr, { op: 'read' }>): Expr {
    const { gang, graph } = this;
    const { memory, args, kind } = read;
    const interval = this.intervals.of(args[0]);
    if (!interval || isPoint(interval)) return read;
    const extent = gang.scalar(memory.extent[0] ?? graph.u32(memory.size));
    const high = interval.low.plus(interval.width);
    // A name of its own keeps these reads from being shared with any that the condition does not guard.
    const view = this.proved.get(memory) ?? {
      ...memory,
      name: `${memory.name} proved ${graph.count}`,
      original: memory,
    };
    this.proved.set(memory, view);
    const inRange = high.below(interval.low).not().and(high.below(extent));
    return this.assume(interval, inRange, gang.scalar(graph.read(view, args[0], kind)))?.expr ?? read;
  }
}
