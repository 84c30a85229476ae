// A shader that does much work is compiled again, with what its dispatches have had in common: sizes become constants,
// and the bounds checks and guards that cannot fail are gone. Each draw checks that those assumptions still hold.
import { Emitter } from '../../../ir/flat/emitter.js';
import { HOST, reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { CostModel } from '../../../ir/flat/loop-costs.js';
import { prune } from '../../../ir/flat/prune.js';
import { makeDomain, Ranges } from '../../../ir/flat/ranges.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import { usesIn } from '../../../ir/flat/statements.js';
import type { Rect } from '../device/sheet.js';
import { fragmentLeaves, type Grids, type Shader } from './shader.js';

/** Assumptions are only ever dropped. After this many compiles, all are. */
const MOST_COMPILES = 4;

/** Drops what `seen` contradicts, and says whether there was any. */
function keepAgreed<Key, Value>(assumed: Map<Key, Value>, seen: ReadonlyMap<Key, Value>): boolean {
  const { size } = assumed;
  for (const [key, value] of assumed) if (seen.get(key) !== value) assumed.delete(key);
  return assumed.size < size;
}

export class Specialiser {
  private readonly loops: CostModel;
  private readonly integers: readonly Expr[];
  private readonly comparisons: readonly Expr[];
  private assumed?: { values: Map<Expr, number>; grids: Map<Memory, string> };
  private current: Shader;
  private lastSeen = '';
  private compiles = 0;

  constructor(
    private readonly graph: Graph,
    private readonly general: Shader,
  ) {
    const { body, values } = general.region;
    this.current = general;
    this.loops = new CostModel(graph, body, values);
    this.integers = general.passed.filter(({ kind }) => kind !== 'f32');
    const tests = new Set(this.loops.openingTests);
    this.comparisons = reachable([...usesIn(body), ...values]).filter(
      (expr) => expr.kind === 'bool' && expr.source > HOST && /^[iu]/.test(expr.args[0]?.kind) && !tests.has(expr),
    );
  }

  /** A shader that is right for a draw of `rect`. */
  choose(host: HostValues, rect: Rect, grids: Grids): Shader {
    if (this.compiles > MOST_COMPILES) return this.general;
    // Floats count too, since one may be all that an address is computed from.
    const seen = [
      this.general.passed.map((expr) => host.get(expr)),
      rect.x,
      rect.y,
      rect.width,
      rect.height,
      ...grids.values(),
    ].join();
    if (seen === this.lastSeen) return this.current;
    this.lastSeen = seen;
    const values = this.observe(host, rect);
    const { assumed } = this;
    if (assumed && ![keepAgreed(assumed.values, values), keepAgreed(assumed.grids, grids)].includes(true))
      return this.current;
    this.assumed ??= { values, grids: new Map(grids) };
    return (this.current =
      ++this.compiles > MOST_COMPILES ? this.general : this.compile(this.assumed.values, this.assumed.grids));
  }

  private observe(host: HostValues, { x, y, width, height }: Rect): Map<Expr, number> {
    const [column, row] = fragmentLeaves(this.graph);
    const fragments = new Map<Expr, Interval>([
      [column, [x, x + width - 1]],
      [row, [y, y + height - 1]],
    ]);
    const ranges = new Ranges(
      makeDomain(this.graph, this.loops.countersWithin(fragments, host), (expr) => host.find(expr)),
    );
    const values = new Map(this.integers.map((expr) => [expr, host.get(expr)]));
    for (const comparison of this.comparisons) {
      const truth = this.assumed && !this.assumed.values.has(comparison) ? undefined : ranges.truthOf(comparison);
      if (truth !== undefined) values.set(comparison, +truth);
    }
    return values;
  }

  private compile(assumed: ReadonlyMap<Expr, number>, grids: Grids): Shader {
    const { graph, general } = this;
    const rewriter = new Rewriter(new Emitter(graph), (expr) =>
      assumed.has(expr) ? graph.constant(assumed.get(expr)!, expr) : undefined,
    );
    rewriter.copy(general.region.body);
    const values = general.region.values.map(rewriter.map);
    return general.rebuild({ body: prune(rewriter.emitter.body, values), values }, grids);
  }
}
