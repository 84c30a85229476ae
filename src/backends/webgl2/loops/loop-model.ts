// Bounds how often a loop runs, from what the host knows of one dispatch.
import { countersOf, type Counter } from '../../../ir/flat/counters.js';
import { capturesOf, HOST, reachable, type Expr } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { makeDomain, Ranges } from '../../../ir/flat/ranges.js';
import { exitCondition, usesIn, type Loop } from '../../../ir/flat/statements.js';
import { CostModel, type Axes, type Cost } from '../plan/costs.js';

const MOST_COUNTED = 2 ** 24;
const MOST_SIMULATED = 1024;
/** What an unbounded loop is taken to run, for an estimate of time. */
const GUESSED_TRIPS = 64;

export class LoopModel {
  readonly inside: CostModel;
  /** What it tests before each iteration, and once more when its counters are past the axes of `trips`. */
  readonly openingTests: Expr[];
  private readonly openingExit?: Expr;
  private readonly exits: Expr[];
  private readonly counters: Counter[];
  /** The last bound found, which the next dispatch is likely to share. */
  private guess = 0;

  constructor(
    private readonly graph: Graph,
    private readonly loop: Loop,
  ) {
    this.inside = new CostModel(graph, loop.region.body, loop.region.values, loop.level);
    this.exits = loop.region.body.flatMap((statement) => exitCondition(statement) ?? []);
    this.counters = countersOf(graph, loop);
    const opening = loop.region.body.slice(0, 1);
    this.openingExit = opening.length ? exitCondition(opening[0]) : undefined;
    this.openingTests = reachable(usesIn(opening), ({ level }) => level < loop.level);
  }

  addTo({ iterations, operations }: Cost, axes: Axes, host: HostValues): Cost {
    const [trips, inner] = this.trips(axes, host);
    const each = this.inside.cost(inner, host);
    return {
      iterations: iterations + (trips + 1) * (each.iterations + 1),
      operations: operations + (Number.isFinite(trips) ? trips : GUESSED_TRIPS) * each.operations,
    };
  }

  /** A bound on the iterations that run to their end, and the axes that hold past its opening test. */
  trips(axes: Axes, host: HostValues): [number, Axes] {
    const domainOf = (unknowns: Axes): Ranges =>
      new Ranges(makeDomain(this.graph, unknowns, (expr) => host.find(expr)));
    const outer = domainOf(axes);
    const courses = this.counters.flatMap(({ capture, initial, step }) => {
      const stride = host.find(step);
      return stride ? [{ capture, start: outer.valuesOf(initial), stride: stride | 0 }] : [];
    });
    /** The counters' values from one iteration to another, for those that do not wrap. */
    const during = (first: number, last: number): [Expr, Interval][] =>
      courses.flatMap(({ capture, start, stride }): [Expr, Interval][] => {
        const [low, high] = [
          start[0] + stride * (stride > 0 ? first : last),
          start[1] + stride * (stride > 0 ? last : first),
        ];
        const least = capture.kind === 'i32' ? -(2 ** 31) : 0;
        return low >= least && high < least + 2 ** 32 ? [[capture, [low, high]]] : [];
      });
    const ends = (at: number, exits = this.exits): boolean => {
      const ranges = domainOf(new Map([...axes, ...during(at, at)]));
      return exits.some((exit) => ranges.truthOf(exit));
    };
    // Once a counter has wrapped, nothing later can be proved, so that too ends the search.
    const reached = (at: number): boolean => during(at, at).length < during(0, 0).length || ends(at);

    if (courses.length && !(ends(this.guess) && !(this.guess && ends(this.guess - 1)))) {
      let [low, high] = [0, MOST_COUNTED];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (reached(middle)) high = middle;
        else low = middle + 1;
      }
      this.guess = low;
      if (!ends(low)) return [this.simulate(host), axes];
    }
    if (!courses.length) return [this.simulate(host), axes];
    const last = this.openingExit && this.guess && ends(this.guess, [this.openingExit]) ? this.guess - 1 : this.guess;
    return [this.guess, new Map([...axes, ...during(0, last)])];
  }

  /** Runs a loop whose exit hangs on one variable that the host can follow, such as a stride that halves. */
  private simulate(host: HostValues): number {
    const { graph, loop } = this;
    for (const exit of this.exits) {
      const [capture] = capturesOf([exit]);
      const index = loop.carried.indexOf(capture);
      if (index < 0) continue;
      const leaf = graph.leaf('simulated', HOST, capture.kind);
      const [test, next] = [exit, loop.region.values[index]].map((expr) =>
        graph.substitute(expr, new Map([[capture, leaf]])),
      );
      if ([test, next, loop.initial[index]].some(({ source }) => source !== HOST)) continue;
      host.set(leaf, host.get(loop.initial[index]));
      for (let trips = 0; trips < MOST_SIMULATED; trips++) {
        // The device may round a float counter differently.
        if (host.get(test)) return trips + 1;
        host.set(leaf, host.get(next));
      }
    }
    return Infinity;
  }
}
