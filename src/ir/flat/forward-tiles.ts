// Where workgroup memory only caches values that any invocation could work out, a load recomputes the value that the
// storing invocation had. The memory, and with it the need for barriers, then goes.
import { countersOf, type Counter } from './counters.js';
import { Emitter, type Cell } from './emitter.js';
import { capturesOf, IDS, reachable, times, type Expr, type Memory } from './expr.js';
import type { Interval } from './forms.js';
import { isImplied } from './implied.js';
import { asInvocation } from './inputs.js';
import { invert } from './invert.js';
import { makeDomain, Ranges } from './ranges.js';
import { Rewriter } from './rewriter.js';
import {
  regionsOf,
  type Body,
  type FlatKernel,
  type If,
  type Load,
  type Loop,
  type Region,
  type Statement,
  type Store,
} from './statements.js';
import { mayBeTile } from './tile-shape.js';

/** Past these, recomputing at every load is likely to cost more than the passes that it saves. */
const MAX_STORES = 16;
const MAX_VALUE_COST = 96;

type Path = readonly { readonly statement: If | Loop; readonly region: Region }[];

interface Sighting<T extends Statement = Statement> {
  readonly statement: T;
  readonly path: Path;
}

/** A store, as seen from the word that is loaded. */
interface Fill {
  /** Makes the expressions below those of the invocation that would store to the word. */
  readonly writer: ReadonlyMap<Expr, Expr>;
  readonly plausible: Expr;
  readonly address: Expr;
  readonly condition: Expr;
  readonly values: readonly Expr[];
}

interface Tile {
  readonly fills: readonly Fill[];
  /** Set where a store can be skipped in some iterations, which leaves the value of an earlier one. */
  readonly rewind?: Counter;
}

type Stored = [value: Expr, filled: Expr, unskipped: Expr];

function sightings(body: Body, path: Path = []): Sighting[] {
  return body.flatMap((statement) => [
    { statement, path },
    ...regionsOf(statement).flatMap((region) =>
      sightings(region.body, [...path, { statement: statement as If | Loop, region }]),
    ),
  ]);
}

class TileForwarder extends Rewriter {
  private readonly all: Sighting[];
  private readonly tiles = new Map<Memory, Tile | undefined>();
  private readonly word = this.graph.leaf('loaded word', IDS);
  /** The results of `if` statements, restated as selects. */
  private readonly selects = new Map<Expr, Expr>();
  /** Captures that hold one value throughout a workgroup. */
  private readonly uniform = new Set<Expr>();

  constructor(private readonly kernel: FlatKernel) {
    super(new Emitter(kernel.graph));
    this.all = sightings(kernel.body);
    for (const { statement } of [...this.all].reverse()) {
      if (statement.op !== 'if') continue;
      const { condition, accept, reject } = statement;
      statement.results.forEach((result, i) =>
        this.selects.set(result, this.graph.choose(condition, accept.values[i], reject.values[i])),
      );
    }
    for (const { statement } of this.all) {
      if (statement.op !== 'loop') continue;
      statement.carried.forEach((capture, i) => {
        this.uniform.add(capture);
        if (!this.isUniform([statement.initial[i], statement.region.values[i]])) this.uniform.delete(capture);
      });
    }
    for (const memory of kernel.memories)
      if (mayBeTile(kernel.body, memory)) this.tiles.set(memory, this.findTile(memory));
  }

  get forwarded(): Memory[] {
    return [...this.tiles.keys()].filter((memory) => this.tiles.get(memory));
  }

  protected override statement(statement: Statement): void {
    const tile = 'memory' in statement && this.tiles.get(statement.memory);
    if (!tile) super.statement(statement);
    else if (statement.op === 'load') this.forward(statement, tile);
  }

  private isUniform(exprs: readonly Expr[]): boolean {
    const { global, group } = this.kernel.ids;
    return reachable(exprs, (expr) => group.includes(expr)).every((expr) =>
      expr.op === 'capture' ? this.uniform.has(expr) : !global.includes(expr),
    );
  }

  private unfold(expr: Expr, reach = 8): Expr {
    const next = this.graph.substitute(expr, new Map(), (part) => this.selects.get(part));
    return next === expr || !reach ? next : this.unfold(next, reach - 1);
  }

  private findTile(memory: Memory): Tile | undefined {
    const { all, graph } = this;
    const accesses = all.filter(({ statement }) => 'memory' in statement && statement.memory === memory);
    const stores = accesses.filter((access): access is Sighting<Store> => access.statement.op === 'store');
    const firstLoad = accesses[stores.length];
    if (stores.length > MAX_STORES) return undefined;

    // A barrier shows that the whole workgroup takes its path together, so each load follows that iteration's stores.
    const between = all.slice(all.indexOf(accesses[stores.length - 1]) + 1, all.indexOf(firstLoad));
    const barrier = between.find(
      ({ statement, path }) =>
        statement.op === 'barrier' &&
        accesses.every((access) => path.every(({ region }, i) => access.path[i]?.region === region)),
    );
    if (!barrier) return undefined;
    const loops = barrier.path.flatMap(({ statement }) => (statement.op === 'loop' ? [statement] : []));
    const fills: Fill[] = [];
    for (const { statement, path } of stores) {
      const guards = path
        .slice(barrier.path.length)
        .map(({ statement: around, region }) =>
          around.op === 'loop' ? undefined : region === around.accept ? around.condition : graph.not(around.condition),
        );
      const fill =
        guards.every((guard) => !!guard) && this.findFill(statement, graph.all([...guards, statement.valid]));
      if (!fill) return undefined;
      fills.push(fill);
    }

    const used = fills.flatMap(({ condition, values }) => [condition, ...values]);
    const captures = capturesOf(used);
    const visible = captures.every(
      (capture) => this.uniform.has(capture) && loops.some(({ carried }) => carried.includes(capture)),
    );
    if (!visible || fills.some(({ values }) => reachable(values, ({ source }) => source < IDS).length > MAX_VALUE_COST))
      return undefined;
    if (!capturesOf(fills.map(({ condition }) => condition)).length) return { fills };
    // Rewinding needs the stores to have run once in each earlier iteration of one loop.
    const direct = loops.length === 1 && barrier.path[barrier.path.length - 1].statement === loops[0];
    const rewind =
      direct && captures.length === 1 && countersOf(graph, loops[0]).find(({ capture }) => capture === captures[0]);
    return rewind ? { fills, rewind } : undefined;
  }

  private findFill(store: Store, guard: Expr): Fill | undefined {
    const { graph } = this;
    const { ids, workgroupSize } = this.kernel;
    const lanes = times(3, (axis) => graph.leaf(`lane${axis}`, IDS));
    const asLanes = asInvocation(graph, ids, workgroupSize, lanes, ids.group);
    const [address, condition] = [this.unfold(store.address[0]), this.unfold(guard)];
    const laneAddress = graph.substitute(address, asLanes);
    if (reachable([laneAddress]).some((expr) => expr.source > IDS || ids.global.includes(expr))) return undefined;

    const ranges = new Ranges(
      makeDomain(graph, new Map(lanes.map((lane, axis): [Expr, Interval] => [lane, [0, workgroupSize[axis] - 1]]))),
    );
    const form = ranges.assume(graph.substitute(condition, asLanes)) && ranges.indexForm(laneAddress);
    if (!form) return undefined;
    const equation = { form, width: store.values.length, target: this.word, granule: 'element' } as const;
    const { axes, plausible } = invert(ranges, [equation], (value) => graph.u32(value));
    if (axes.size < 3) return undefined;
    const local = lanes.map((lane) => axes.get(lane)!);
    const exists = local.map((id, axis) => graph.with('<', id, workgroupSize[axis]));
    const writer = asInvocation(graph, ids, workgroupSize, local, ids.group);
    return {
      writer,
      plausible: graph.all([plausible, ...exists]),
      address,
      condition,
      values: store.values.map((value) => this.unfold(value)),
    };
  }

  /** What one iteration's stores put in a word, whether they put anything there, and whether none was skipped. */
  private stored(tile: Tile, word: Expr, kind: Expr['kind'], counter?: Expr): Stored {
    const { graph } = this;
    let [value, filled] = [graph.constant(0, kind), graph.false];
    const conditions: Expr[] = [];
    const atWord = new Map([[this.word, word]]);
    for (const fill of tile.fills) {
      const done = new Map([...fill.writer].map(([id, written]) => [id, graph.substitute(written, atWord)]));
      if (counter) done.set(tile.rewind!.capture, counter);
      const theirs = (expr: Expr): Expr =>
        graph.substitute(expr, done, (part) => (part.op === 'capture' ? this.map(part) : undefined));
      const condition = theirs(fill.condition);
      const runs = graph.all([graph.substitute(fill.plausible, atWord), condition]);
      conditions.push(condition);
      fill.values.forEach((part, i) => {
        const hits = graph.all([graph.apply('==', graph.with('+', theirs(fill.address), i), word), runs]);
        if (hits === graph.false || part.kind !== kind) return;
        // The first value needs no test of its own: it counts only where the word is filled.
        value = filled === graph.false ? theirs(part) : graph.choose(hits, theirs(part), value);
        filled = graph.any([filled, hits]);
      });
    }
    return [value, filled, graph.all(conditions)];
  }

  private forward(load: Load, tile: Tile): void {
    const { emitter, graph } = this;
    const { address, valid } = this.locate(load);
    const look = (counter?: Expr): Stored[] =>
      load.results.map(({ kind }, i) => this.stored(tile, graph.with('+', address[0], i), kind, counter));
    const now = look();
    const values = now.map((): Cell => ({}));
    const { rewind } = tile;
    if (!rewind || now.every(([, , unskipped]) => isImplied(graph, emitter.facts, unskipped)))
      return this.bind(
        load.results,
        now.map(([value, filled]) => graph.choose(graph.all([valid, filled]), value)),
      );

    const take = (found: Expr[][]): void => found.forEach(([value], i) => emitter.set(values[i], value));
    emitter.branch(
      graph.all([valid, ...now.map(([, filled]) => filled)]),
      () => take(now),
      () => {
        const counter: Cell = {};
        const missing = now.map((): Cell => ({}));
        take(now.map(([value, filled]) => [graph.constant(0, value), filled]));
        for (const cell of missing) emitter.set(cell, valid);
        emitter.set(counter, this.map(rewind.capture));
        emitter.loop(() => {
          const at = emitter.get(counter)!;
          look(at).forEach(([value, filled], i) => {
            emitter.set(
              values[i],
              graph.choose(graph.all([emitter.get(missing[i])!, filled]), value, emitter.get(values[i])),
            );
            emitter.set(missing[i], graph.all([emitter.get(missing[i])!, graph.not(filled)]));
          });
          const searching = graph.any(missing.map((cell) => emitter.get(cell)!));
          emitter.leaveIf(graph.any([graph.not(searching), graph.apply('==', at, this.map(rewind.initial))]));
          emitter.set(counter, graph.apply('-', at, this.map(rewind.step)));
        });
      },
    );
    this.bind(
      load.results,
      values.map((cell) => emitter.get(cell)!),
    );
  }
}

/** Also gives the variables that it removed. */
export function forwardTiles(kernel: FlatKernel): [FlatKernel, Memory[]] {
  const forwarder = new TileForwarder(kernel);
  const { forwarded } = forwarder;
  return [forwarded.length ? forwarder.rewrite(kernel) : kernel, forwarded];
}
