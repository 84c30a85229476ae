// Bounds how long flat code runs, from what the host knows of one dispatch.
import { countersOf, type Counter } from './counters.js';
import { capturesOf, HOST, reachable, type Expr } from './expr.js';
import type { Interval } from './forms.js';
import type { Graph } from './graph.js';
import type { HostValues } from './host-values.js';
import { makeDomain, Ranges, type Domain } from './ranges.js';
import { exitCondition, operandsOf, regionsOf, usesIn, type Body, type Loop } from './statements.js';

const MOST_COUNTED = 2 ** 24;
const MOST_SIMULATED = 1024;
/** What an unbounded loop is taken to run, for an estimate of time. */
const GUESSED_TRIPS = 64;
/** A fetch, in arithmetic operations. */
const TEXEL_COST = 16;

export interface Cost {
  /** A bound on the iterations of all loops together. Infinity where there is none. */
  readonly iterations: number;
  /** A rough count, for one invocation. */
  readonly operations: number;
}

type Axes = Domain['axes'];

/** Code with loops in it. What does not depend on the dispatch is worked out once. */
export class CostModel {
  readonly loops: readonly LoopModel[];
  private readonly operations: number;

  /** Expressions below `level` are computed outside the code. */
  constructor(graph: Graph, body: Body, outputs: readonly Expr[], level = 0) {
    const loops: Loop[] = [];
    const uses = [...outputs];
    const visit = (statements: Body): void => {
      for (const statement of statements) {
        uses.push(...operandsOf(statement));
        if (statement.op === 'loop') loops.push(statement);
        for (const side of statement.op === 'if' ? regionsOf(statement) : []) {
          uses.push(...side.values);
          visit(side.body);
        }
      }
    };
    visit(body);
    this.loops = loops.map((loop) => new LoopModel(graph, loop));
    const costOf = ({ op }: Expr): number => (op === 'texel' ? TEXEL_COST : op === 'read' ? TEXEL_COST / 4 : 1);
    this.operations = reachable(uses, (expr) => expr.level < level).reduce((sum, expr) => sum + costOf(expr), 1);
  }

  get loopCount(): number {
    return this.loops.reduce((count, { inside }) => count + 1 + inside.loopCount, 0);
  }

  /** What loops test before each iteration, and once more, when the counters are past `countersWithin`. */
  get openingTests(): Expr[] {
    return this.loops.flatMap(({ openingTests, inside }) => [...openingTests, ...inside.openingTests]);
  }

  /** `axes`, and the values of the loops' counters wherever those are known. */
  countersWithin(axes: Axes, host: HostValues): Axes {
    return new Map([
      ...axes,
      ...this.loops.flatMap((loop) => [...loop.inside.countersWithin(loop.trips(axes, host)[1], host)]),
    ]);
  }

  cost(axes: Axes, host: HostValues): Cost {
    let [iterations, operations] = [0, this.operations];
    for (const loop of this.loops) {
      const [trips, inner] = loop.trips(axes, host);
      const each = loop.inside.cost(inner, host);
      iterations += (trips + 1) * (each.iterations + 1);
      operations += (Number.isFinite(trips) ? trips : GUESSED_TRIPS) * each.operations;
    }
    return { iterations, operations };
  }
}

class LoopModel {
  readonly inside: CostModel;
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
