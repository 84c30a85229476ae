// A shader that does much work is compiled again, with what its draws have had in common: sizes become constants, and
// the bounds checks and guards that cannot fail are gone. Each draw checks that those assumptions still hold.
import { HOST, reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { makeDomain, Ranges } from '../../../ir/flat/ranges.js';
import { usesIn } from '../../../ir/flat/statements.js';
import type { Rect } from '../device/sheet.js';
import { CostModel, type Axes } from '../plan/costs.js';
import { optimise, wideLeaf } from './optimise.js';
import { fragmentLeaves, laneLeaf } from '../glsl/leaves.js';
import type { Draft, Grids, Shader } from '../glsl/shader.js';

/** Within an epoch assumptions are only ever dropped, and after this many compiles all are. */
const MOST_COMPILES = 4;
/**
 * In draws. What held throughout one is assumed in the next, so that a resize costs nothing for good. Each time that
 * this takes a compile, epochs double, since the kernel's graph keeps every compile's expressions.
 */
const FIRST_EPOCH = 256;

/** The values of expressions, and the grids of memories. */
type Facts = Map<Expr | Memory, number | string>;

/** Drops what `seen` contradicts, and says whether there was any. */
function keepAgreed(facts: Facts, seen: Facts): boolean {
  const { size } = facts;
  for (const [key, value] of facts) if (seen.get(key) !== value) facts.delete(key);
  return facts.size < size;
}

/** What the host works out from nothing simpler, or from floats, which the shader does not fold. */
function isInput(expr: Expr): boolean {
  if (expr.source !== HOST) return false;
  return expr.op === 'leaf' || expr.op === 'read' || (expr.kind !== 'f32' && expr.args[0]?.kind === 'f32');
}

/** `axes`, and the values of the loops' counters wherever those are known. */
function withCounters({ loops }: CostModel, axes: Axes, host: HostValues): Axes {
  return new Map([
    ...axes,
    ...loops.flatMap((loop) => [...withCounters(loop.inside, loop.trips(axes, host)[1], host)]),
  ]);
}

export class Specialiser {
  /** Without one, a wide shader would have no fetches to share. */
  readonly hasLoop: boolean;
  private readonly loops: CostModel;
  private readonly integers: readonly Expr[];
  private readonly comparisons: readonly Expr[];
  /** All that the facts depend on. That includes any float from which an address is computed. */
  private readonly inputs: readonly Expr[];
  private last?: { key: string; facts: Facts };
  private assumed?: Facts;
  /** What has held throughout this epoch. */
  private steady?: Facts;
  private current?: Shader;
  private compiles = 0;
  private draws = 0;
  private epoch = FIRST_EPOCH;

  constructor(private readonly draft: Draft) {
    const { graph, region, merging } = draft;
    const exprs = reachable([...usesIn(region.body), ...region.values, ...(merging?.initial ?? [])]);
    this.loops = new CostModel(graph, region.body, region.values);
    this.hasLoop = this.loops.loops.length > 0;
    this.integers = exprs.filter((expr) => isInput(expr) && expr.kind !== 'f32');
    const tests = new Set(this.loops.allLoops.flatMap(({ openingTests }) => openingTests));
    this.comparisons = exprs.filter(
      (expr) => expr.kind === 'bool' && expr.source > HOST && /^[iu]/.test(expr.args[0]?.kind) && !tests.has(expr),
    );
    this.inputs = exprs.filter(isInput);
  }

  /** A shader that is right for a draw of `rect`, unless nothing can be assumed. */
  choose(host: HostValues, rect: Rect, grids: Grids, mayBeWide: boolean): Shader | undefined {
    const key = [this.inputs.map((expr) => host.get(expr)), Object.values(rect), mayBeWide, ...grids.values()].join();
    if (key !== this.last?.key) this.last = { key, facts: new Map([...this.observe(host, rect), ...grids]) };
    const { facts } = this.last;
    if (mayBeWide) facts.set(wideLeaf(this.draft.graph), 1);
    keepAgreed((this.steady ??= new Map(facts)), facts);
    let changed = !this.assumed || keepAgreed(this.assumed, facts);
    this.assumed ??= new Map(facts);
    if (++this.draws >= this.epoch) {
      if (this.steady.size > this.assumed.size) [changed, this.epoch] = [true, 2 * this.epoch];
      [this.assumed, this.steady, this.compiles, this.draws] = [this.steady, undefined, 0, 0];
    }
    if (!changed) return this.current;
    this.current = undefined;
    if (++this.compiles > MOST_COMPILES) this.assumed.clear();
    return (this.current = this.assumed.size ? this.compile(this.assumed) : undefined);
  }

  private observe(host: HostValues, { x, y, width, height }: Rect): Facts {
    const { graph, merging } = this.draft;
    const [column, row] = fragmentLeaves(graph);
    const axes = new Map<Expr, Interval>([
      [column, [x, x + width - 1]],
      [row, [y, y + height - 1]],
      [laneLeaf(graph), [0, (merging?.lanes ?? 1) - 1]],
    ]);
    const ranges = new Ranges(makeDomain(graph, withCounters(this.loops, axes, host), (expr) => host.find(expr)));
    const facts: Facts = new Map(this.integers.map((expr) => [expr, host.get(expr)]));
    for (const comparison of this.comparisons) {
      const truth = ranges.truthOf(comparison);
      if (truth !== undefined) facts.set(comparison, +truth);
    }
    return facts;
  }

  private compile(facts: Facts): Shader {
    // Each map is asked only about its own kind of key.
    return optimise(this.draft, facts as Map<Expr, number>, facts as Map<Memory, string>);
  }
}
