// Gives each innermost loop a second copy without bounds checks, and a test before it that says when the copy may run.
// A gang with no loop to run gets the same, and its copy also has no masks where all the lanes are on one side of an edge.
import { countersOf } from '../../../ir/flat/counters.js';
import { isApply, reachable, type Expr } from '../../../ir/flat/expr.js';
import { Lanes } from '../../../ir/flat/lanes.js';
import {
  exitCondition,
  regionsOf,
  statementsIn,
  usesIn,
  type Body,
  type Loop,
  type Statement,
} from '../../../ir/flat/statements.js';
import { Assumptions } from './assumptions.js';
import type { Gang } from './gang.js';
import { isPoint, WIDEST, type Interval, type Intervals } from './intervals.js';

/** In code with more values than this, checks are too small a share to be worth compiling it twice. */
const MOST_COPIED = 800;

function isWorthCopying(body: Body): boolean {
  return !statementsIn(body).some(({ op }) => op === 'loop') && reachable(usesIn(body)).length <= MOST_COPIED;
}

/** The values of a counter past a test `counter < limit` or `counter <= limit`, if the same for every lane. */
function intervalOfCounter(gang: Gang, intervals: Intervals, loop: Loop): [Expr, Interval] | undefined {
  const { graph } = gang;
  const exit = loop.region.body.length ? exitCondition(loop.region.body[0]) : undefined;
  const inclusive = !!exit && isApply(exit, '<');
  const test = exit && (inclusive ? exit : graph.not(exit));
  if (!test || !isApply(test, '<')) return undefined;
  const [tested, limit] = inclusive ? [...test.args].reverse() : test.args;
  const counter = countersOf(graph, loop).find(({ capture }) => capture === tested);
  if (!counter || reachable([limit]).some(({ op, level }) => op === 'capture' && level >= loop.level)) return undefined;
  const points = [counter.initial, limit, counter.step].map((expr) => intervals.of(expr));
  if (!points.every((interval) => interval && isPoint(interval))) return undefined;

  const [first, end, step] = [counter.initial, limit, counter.step].map(gang.scalar);
  const room = end
    .minus(first)
    .plus(inclusive ? 0 : -1)
    .as('u32');
  const stride = step.as('u32');
  const neverWraps = end.below(WIDEST).and(stride.minus(1).below(WIDEST));
  const sound = neverWraps.and(end.below(first).not()).and(room.below(WIDEST));
  return [tested, { low: first.as('u32'), width: room.minus(room.apply('%', stride)), sound }];
}

class FastPaths {
  private analysed?: Lanes;

  constructor(
    private readonly gang: Gang,
    private readonly whole: Body,
  ) {}

  private get lanes(): Lanes {
    return (this.analysed ??= new Lanes(this.whole, this.gang.leaves, this.gang.size));
  }

  visit(body: Body): Statement[] {
    return body.map((statement) => {
      if (statement.op === 'loop' && isWorthCopying(statement.region.body)) {
        return 'overGangs' in statement ? this.forGang(statement) : this.forLoop(statement);
      }
      const [first, second] = regionsOf(statement).map((region) => ({ ...region, body: this.visit(region.body) }));
      if (statement.op === 'if') return { ...statement, accept: first, reject: second };
      return statement.op === 'loop' ? { ...statement, region: first } : statement;
    });
  }

  private forGang(loop: Loop): Statement {
    const [exit, ...body] = loop.region.body;
    const assumptions = new Assumptions(this.gang, this.lanes, false);
    const accept = { body: assumptions.copyAssuming(body), values: [] };
    const { condition } = assumptions;
    if (!condition) return loop;
    const choice: Statement = { op: 'if', condition, accept, reject: { body, values: [] }, results: [] };
    return { ...loop, region: { ...loop.region, body: [exit, choice] } };
  }

  private forLoop(loop: Loop): Statement {
    const { gang } = this;
    const assumptions = new Assumptions(gang, this.lanes, true);
    const counter = intervalOfCounter(gang, assumptions.intervals, loop);
    if (!counter) return loop;
    const [exit, ...body] = loop.region.body;
    const carried = assumptions.define(loop.carried);
    assumptions.intervals.inner.set(assumptions.map(counter[0]), counter[1]);
    // The test also sees the counter once it has left its interval.
    assumptions.active = false;
    const fastBody = [...assumptions.copy([exit]), ...assumptions.copyAssuming(body, loop.region.values)];
    const region = { body: fastBody, values: loop.region.values.map(assumptions.map) };
    const { condition } = assumptions;
    if (!condition) return loop;
    const [accept, reject] = [{ ...loop, carried, region }, loop].map((version) => {
      const results = loop.results.map(({ kind, level }) => gang.graph.capture(kind, level));
      return { body: [{ ...version, results }], values: results };
    });
    return { op: 'if', condition, accept, reject, results: loop.results };
  }
}

export function addFastPaths(gang: Gang, body: Body): Body {
  return new FastPaths(gang, body).visit(body);
}
