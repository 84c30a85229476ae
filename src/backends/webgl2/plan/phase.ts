// A phase as a pure function. It reads memory as it was when the phase began, and its writes become results.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import {
  memoriesIn,
  type Body,
  type FlatKernel,
  type Load,
  type Location,
  type Loop,
  type Statement,
  type Store,
  type Update,
} from '../../../ir/flat/statements.js';
import { loops } from '../parts.js';
import { groupStride, type ChunkGeometry } from './chunk.js';
import { overlapOf, type Extent } from './overlap.js';

/** What an invocation has written at one place, by the end of the phase. Later ones win. */
export interface Write {
  /** Numbers the writes of a phase. */
  readonly site: number;
  readonly memory: Memory;
  readonly valid: Expr;
  readonly address: readonly Expr[];
  readonly values: readonly Expr[];
}

/** A write statement, for the analysis of its addresses. */
export interface Occurrence extends Extent {
  /** The write that it goes to. */
  readonly site: number;
  readonly conditions: readonly Expr[];
}

export interface Phase {
  readonly body: Body;
  /** The new values of the captures that later phases need. */
  readonly saved: ReadonlyMap<Expr, Expr>;
  readonly stores: ReadonlyMap<Memory, { readonly writes: Write[]; readonly occurrences: Occurrence[] }>;
  readonly updates: readonly (Write & { readonly statement: Update; readonly occurrence: Occurrence })[];
  /** The local arrays that must start as zero. */
  readonly freshArrays: readonly Memory[];
  /** For a phase whose loops have an allowance, whether they used it up. */
  readonly exhausted?: Expr;
}

/** Holds a write until the phase ends. */
interface Site extends Extent {
  readonly index: number;
  readonly valid: Cell;
  readonly at: readonly Cell[];
  readonly values: readonly Cell[];
}

/** The writes of a phase so far. */
export class Pending {
  readonly sites: Site[] = [];
  readonly occurrences: Occurrence[] = [];
  readonly updates: { site: Site; statement: Update; occurrence: Occurrence }[] = [];

  constructor(private readonly emitter: Emitter) {}

  newSite(extent: Extent): Site {
    const cells = { valid: {}, at: extent.address.map(() => ({})), values: times(extent.size, () => ({})) };
    const site = { ...extent, ...cells, index: this.sites.length };
    this.emitter.declare(site.valid, this.emitter.graph.false);
    return site;
  }

  /** A store takes over the site of an earlier one to the same place, unless something between them may overlap. */
  siteFor(extent: Extent): Site {
    const [latest] = this.sites.filter((site) => overlapOf(site, extent) !== 'nothing').slice(-1);
    if (latest && overlapOf(latest, extent) === 'all') return latest;
    this.sites.push(this.newSite(extent));
    return this.sites[this.sites.length - 1];
  }

  /** The phase that has been emitted. */
  finish(saved: Phase['saved'], freshArrays: Phase['freshArrays']): Phase {
    const stores = new Map<Memory, { writes: Write[]; occurrences: Occurrence[] }>();
    for (const write of this.sites.flatMap((site) => this.writeOf(site))) {
      const { memory } = write;
      if (!stores.has(memory))
        stores.set(memory, { writes: [], occurrences: this.occurrences.filter((other) => other.memory === memory) });
      stores.get(memory)!.writes.push(write);
    }
    const updates = this.updates.flatMap(({ site, ...rest }) =>
      this.writeOf(site).map((write) => ({ ...write, ...rest })),
    );
    return { body: this.emitter.body, saved, stores, updates, freshArrays };
  }

  private writeOf({ memory, index, valid, at, values }: Site): Write[] {
    const get = (cell: Cell): Expr => this.emitter.get(cell)!;
    const never = get(valid) === this.emitter.graph.false;
    return never ? [] : [{ memory, site: index, valid: get(valid), address: at.map(get), values: values.map(get) }];
  }
}

/** Copies a piece of the kernel into a phase. */
export class PieceWriter extends Rewriter {
  /** The sites of the stores in the current loop, which must exist before any load in it. */
  private readonly reserved = new Map<Store, Site>();

  constructor(
    emitter: Emitter,
    private readonly pending: Pending,
    private readonly geometry: ChunkGeometry,
  ) {
    super(emitter);
  }

  protected override statement(statement: Statement): void {
    if (!('memory' in statement) || statement.memory.space === 'local') super.statement(statement);
    else if (statement.op === 'load') this.load(statement);
    else this.write(statement);
  }

  protected override loop(loop: Loop): void {
    const { emitter, graph } = this;
    for (const store of loops.code.repeatedStores(loop.region.body)) {
      if (this.reserved.has(store)) continue;
      const extent = this.extent(store, store.values.length);
      const site = this.pending.siteFor(extent);
      site.at.forEach((cell, i) => emitter.set(cell, extent.address[i]));
      site.values.forEach((cell, i) => emitter.set(cell, emitter.get(cell) ?? graph.constant(0, store.values[i])));
      this.reserved.set(store, site);
    }
    super.loop(loop);
  }

  /** The chunk's workgroups keep their memory side by side in one buffer. */
  private extent({ memory, address, atomic }: Location, size: number): Extent {
    const { graph } = this;
    const start =
      memory.space === 'workgroup' ? graph.with('*', this.geometry.groupSlot, groupStride(memory)) : graph.u32(0);
    return {
      memory,
      atomic,
      size,
      address: address.map((coordinate) => graph.apply('+', this.map(coordinate), start)),
    };
  }

  private write(statement: Store | Update): void {
    const { emitter, graph, pending } = this;
    const extent = this.extent(statement, statement.values.length);
    const reserved = statement.op === 'store' && this.reserved.get(statement);
    const valid = emitter.decide(this.map(statement.valid));
    if (valid === graph.false) return;
    const site = reserved || (statement.op === 'store' ? pending.siteFor(extent) : pending.newSite(extent));
    const occurrence = { ...extent, site: site.index, conditions: [...emitter.facts, valid] };
    if (statement.op === 'store') pending.occurrences.push(occurrence);
    else pending.updates.push({ site, statement, occurrence });
    // A write is seldom out of bounds, so a branch would save nothing, and a long row of them chokes some compilers.
    const put = (cell: Cell, value: Expr): void =>
      emitter.set(cell, graph.choose(valid, value, emitter.get(cell) ?? value));
    put(site.valid, graph.true);
    if (!reserved) site.at.forEach((cell, i) => put(cell, extent.address[i]));
    site.values.forEach((cell, i) => put(cell, this.map(statement.values[i])));
  }

  /** An invocation sees its own writes. */
  private load(load: Load): void {
    const { emitter, graph } = this;
    const extent = this.extent(load, load.results.length);
    const valid = this.map(load.valid);
    let values = emitter.readUnchanged(
      { ...extent, valid },
      load.results.map(({ kind }) => kind),
    );
    for (const site of this.pending.sites) {
      const overlap = overlapOf(site, extent);
      const live = overlap === 'nothing' ? graph.false : emitter.decide(graph.all([emitter.get(site.valid)!, valid]));
      // Inside a loop, `valid` no longer shows that only another branch has written to the site.
      if (live === graph.false || !emitter.get(site.values[0])) continue;
      const stored = site.values.map((cell) => emitter.get(cell)!);
      const meets = (axis: number, shift: number): Expr => {
        const test = (at: Expr): Expr => graph.apply('==', graph.with('+', at, shift), extent.address[axis]);
        return test(site.address[axis]).op === 'constant'
          ? test(site.address[axis])
          : test(emitter.get(site.at[axis])!);
      };
      if (load.memory.space === 'texture') {
        const hit = graph.all([live, ...times(3, (axis) => meets(axis, 0))]);
        values = graph.texel('quantize', load.memory, stored).map((value, i) => graph.choose(hit, value, values[i]));
        continue;
      }
      // Vectors of one size are aligned alike, so they meet whole or not at all.
      const mayMeet = (i: number, j: number): boolean =>
        stored[j].kind === values[i].kind && (site.size !== extent.size || i === j);
      values = values.map((old, i) =>
        stored.reduce(
          (rest, value, j) => (mayMeet(i, j) ? graph.choose(graph.all([live, meets(0, j - i)]), value, rest) : rest),
          old,
        ),
      );
    }
    this.bind(load.results, values);
  }
}

/** For a kernel that never waits at a cut. */
export function wholePhase({ graph, body }: FlatKernel, geometry: ChunkGeometry): Phase {
  const emitter = new Emitter(graph);
  const pending = new Pending(emitter);
  new PieceWriter(emitter, pending, geometry).copy(body);
  return pending.finish(new Map(), memoriesIn(body, 'local'));
}
