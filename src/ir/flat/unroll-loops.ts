// Unrolls short loops of a constant length whole, and longer ones by four, so that their reads can share fetches.
import { countersOf } from './counters.js';
import { Emitter, type Cell } from './emitter.js';
import { constantOf, isApply, reachable, type Expr } from './expr.js';
import type { Graph } from './graph.js';
import { Rewriter } from './rewriter.js';
import { breaksIn, contains, exitCondition, usesIn, type Loop, type Region } from './statements.js';

const GROUP = 4;
/** Every fetch of an unrolled loop may be live at once, and a GPU has few registers. */
const MOST_TRIPS_WHOLE = 8;

/** A loop that only `counter < limit` ends, with constants for the counter's first value, its step and the limit. */
interface Course {
  readonly counter: Expr;
  readonly first: number;
  readonly step: number;
  readonly trips: number;
}

function courseOf(graph: Graph, loop: Loop): Course | undefined {
  const { body } = loop.region;
  const exit = breaksIn(body).length === 1 ? exitCondition(body[0]) : undefined;
  const stays = exit && graph.not(exit);
  if (!stays || !isApply(stays, '<')) return undefined;
  const counter = countersOf(graph, loop).find(({ capture }) => capture === stays.args[0]);
  const [first, step, limit] = counter ? [counter.initial, counter.step, stays.args[1]].map(constantOf) : [];
  if (first === undefined || limit === undefined || !step || step < 0 || limit + step >= 2 ** 31) return undefined;
  return { counter: counter!.capture, first, step, trips: Math.max(Math.ceil((limit - first) / step), 0) };
}

class Unroller extends Rewriter {
  constructor(
    emitter: Emitter,
    private readonly mostOperations: number,
  ) {
    super(emitter);
  }

  protected override loop(loop: Loop): void {
    const { graph, emitter } = this;
    const { carried, initial, region, results } = loop;
    const course = contains(region.body, 'loop') ? undefined : courseOf(graph, loop);
    const size = reachable([...usesIn(region.body), ...region.values], ({ level }) => level < loop.level).length;
    if (!course || Math.min(course.trips, GROUP) * size > this.mostOperations) return super.loop(loop);

    const { counter, first, step, trips } = course;
    const at = (trip: Expr, values: readonly Expr[]): Rewriter => {
      // A rewriter remembers what it has mapped, so each iteration needs its own.
      const rewriter = new Rewriter(emitter, (expr) => (expr.op === 'capture' ? this.map(expr) : undefined));
      rewriter.bind(carried, values);
      rewriter.bind([counter], [graph.with('+', graph.with('*', graph.reinterpret(trip, counter.kind), step), first)]);
      return rewriter;
    };
    const iterate = (trip: Expr, values: readonly Expr[]): Expr[] => {
      const rewriter = at(trip, values);
      rewriter.copy(region.body.slice(1));
      return region.values.map(rewriter.map);
    };

    const groups = trips > MOST_TRIPS_WHOLE || trips * size > this.mostOperations ? Math.floor(trips / GROUP) : 0;
    const cells = carried.map((): Cell => ({}));
    const run = (start: Expr, count: number): void => {
      let values = cells.map((cell) => emitter.get(cell)!);
      for (let trip = 0; trip < count; trip++) values = iterate(graph.with('+', start, trip), values);
      cells.forEach((cell, i) => emitter.set(cell, values[i]));
    };
    cells.forEach((cell, i) => emitter.set(cell, this.map(initial[i])));
    if (groups) emitter.repeat(groups, (group) => run(graph.with('*', group, GROUP), GROUP));
    run(graph.u32(groups * GROUP), trips - groups * GROUP);
    const last = at(
      graph.u32(trips),
      cells.map((cell) => emitter.get(cell)!),
    );
    this.bind(results, breaksIn(region.body)[0].values.map(last.map));
    for (const cell of cells) emitter.forget(cell);
  }
}

/** Only innermost loops are unrolled, each to at most about twice `mostOperations`. */
export function unrollLoops(graph: Graph, region: Region, mostOperations: number): Region {
  return new Unroller(new Emitter(graph), mostOperations).rewriteRegion(region);
}
