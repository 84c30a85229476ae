// Turns one dispatch into a stream of jobs for the device. It touches no GPU state, so it can also rehearse.
import { times, U32_MAX, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { makeDomain, Ranges, type Domain } from '../../../ir/flat/ranges.js';
import type { FlatKernel } from '../../../ir/flat/statements.js';
import type { Triple } from '../../../ir/nodes.js';
import type { AtomicJob } from '../atomics/job.js';
import { isAppend } from '../atomics/index.js';
import type { Abilities } from '../device/gpu.js';
import type { Storage } from '../glsl/shader.js';
import { placementLeaves } from '../passes/gather.js';
import { ChunkGeometry, chunksOf, groupStride, volumeOf, type Chunk } from './chunk.js';
import { isLive, outlineOf, type Outline, type Repeat } from './outline.js';
import { analyse, boundsOf, findOwners, type Ownership } from './owners.js';
import { planPasses, type Channel, type Passes } from './passes.js';
import { buildPhase, type Phase } from './phase.js';
import { isRanks } from './scratch.js';
import { Tracer, WRITES_PER_PHASE, type Trace } from './trace.js';

/** What a chunk may spend on state, records and workgroup memory. Atomics and the pool take up to 48 MB each besides. */
const CHUNK_BYTES = 32 * 2 ** 20;
const MAX_SLOTS = 2 ** 20;
/** A gather may cover this many texels for each point that it saves, and this many in any case. */
const TEXELS_PER_POINT = 64;
const FREE_TEXELS = 2 ** 14;
const MAX_CACHED = 256;

/** Stands for a scratch sheet, or for the results of an atomic. */
export interface Scratch {
  readonly isTicket?: boolean;
}

interface Place {
  readonly scratch: Scratch;
  readonly channel: number;
}

export type AtomicPlan = Omit<AtomicJob, 'records' | 'destination'> & {
  readonly memory: Memory;
  readonly results?: Scratch;
};

export interface PhaseJob {
  readonly job: 'phase';
  readonly passes: Passes;
  /** What the sheet numbers in `passes` stand for. */
  readonly sheets: readonly Scratch[];
  /** The addresses that each gather may change. */
  readonly bounds: ReadonlyMap<Memory, readonly Interval[]>;
  readonly atomics: readonly AtomicPlan[];
  /** All other scratch may go once the phase is done. */
  readonly retained: ReadonlySet<Scratch>;
}

export type Job =
  | { readonly job: 'chunk'; readonly groups: number; readonly slots: number }
  | PhaseJob
  /** Asks whether the channel is set in any slot. */
  | ({ readonly job: 'poll'; readonly loop: Repeat } & Place)
  | { readonly job: 'pause' };

export interface Dispatch {
  readonly threads: Triple;
  /** Has the extent and placement of every binding. */
  readonly host: HostValues;
  readonly storageOf: (memory: Memory) => Storage;
}

/** One chunk's progress. */
interface Run extends Dispatch {
  readonly chunk: Chunk;
  readonly axes: Map<Expr, Interval>;
  readonly state: Map<Expr, Place>;
}

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  if (!cache.has(key)) {
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(key, make());
  }
  return cache.get(key)!;
}

export class Planner {
  readonly outline: Outline;
  private readonly geometry: ChunkGeometry;
  private readonly phases = new Map<string, { phase: Phase; variants: Map<string, Passes> }>();
  private readonly groupsPerChunk: number;

  constructor(
    readonly kernel: FlatKernel,
    private readonly abilities: Abilities,
    private readonly shortcuts: boolean,
  ) {
    this.outline = outlineOf(kernel);
    this.geometry = new ChunkGeometry(kernel);
    const slots = Math.min(CHUNK_BYTES / this.bytesPerSlot(), MAX_SLOTS, abilities.maxTextureSize ** 2);
    this.groupsPerChunk = Math.floor(slots / this.geometry.groupSize);
  }

  /** The answer to a poll comes back through `next`. */
  *plan(dispatch: Dispatch): Generator<Job, void, boolean | undefined> {
    const { ids, workgroupSize } = this.kernel;
    const groups = dispatch.threads.map((count, axis) => Math.ceil(count / workgroupSize[axis]));
    groups.forEach((count, axis) => dispatch.host.set(ids.groupCount[axis], count));
    const whole = volumeOf(groups) <= this.groupsPerChunk || this.needsNoScratch(dispatch, groups);
    for (const chunk of chunksOf(groups, whole ? Infinity : this.groupsPerChunk)) {
      yield { job: 'chunk', groups: volumeOf(chunk.size), slots: volumeOf(chunk.size) * this.geometry.groupSize };
      yield* this.planChunk(dispatch, chunk);
    }
  }

  private *planChunk(dispatch: Dispatch, chunk: Chunk): Generator<Job, void, boolean | undefined> {
    const { host, threads } = dispatch;
    const run: Run = { ...dispatch, chunk, axes: this.geometry.enter(chunk, threads, host), state: new Map() };
    const events = new Tracer(this.outline, host, () => new Ranges(this.domainOf(run))).run();
    for (let next = events.next(); !next.done;) {
      const event = next.value;
      let answer: boolean | undefined;
      if (event.event === 'phase') yield this.planPhase(run, event);
      else if (event.event === 'pause') yield { job: 'pause' };
      else answer = yield { job: 'poll', loop: event.loop, ...run.state.get(event.loop.running!)! };
      next = events.next(answer);
    }
  }

  /** A kernel that only gathers can run in one go, however large the dispatch. */
  private needsNoScratch(dispatch: Dispatch, size: number[]): boolean {
    const { pieces, loops } = this.outline;
    if (loops.length || pieces.some(({ accesses }) => accesses.some(({ memory }) => memory.space === 'workgroup')))
      return false;
    return [...this.planChunk(dispatch, { origin: [0, 0, 0], size })].every(
      (job) => job.job === 'phase' && !job.passes.records.length,
    );
  }

  /** An upper estimate. State is there twice while a phase replaces it, and so is workgroup memory. */
  private bytesPerSlot(): number {
    const { pieces, loops, lifetimes } = this.outline;
    const accesses = pieces.flatMap((piece) => piece.accesses).filter(({ memory }) => memory.space !== 'local');
    const recordSheets = accesses.reduce(
      (sum, access) => sum + (access.op === 'load' ? 0 : Math.ceil((access.values.length + 1) / 4)),
      0,
    );
    const stateSheets = Math.min(lifetimes.size, Math.ceil(lifetimes.size / 4) + pieces.length);
    const shared = [...new Set(accesses.map(({ memory }) => memory))].reduce(
      (sum, { space, size }) => sum + (space === 'workgroup' ? size : 0),
      0,
    );
    return (
      16 * (recordSheets + (loops.length ? WRITES_PER_PHASE : 0) + 2 * stateSheets) +
      (8 * shared) / this.geometry.groupSize
    );
  }

  private domainOf({ axes, host }: Run, tickets: readonly Expr[] = []): Domain {
    const unknowns = new Map([
      ...axes,
      ...tickets.map((leaf): [Expr, Interval] => [
        leaf,
        leaf.kind === 'i32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, U32_MAX],
      ]),
    ]);
    return makeDomain(this.kernel.graph, unknowns, (expr) => host.find(expr));
  }

  private planPhase(run: Run, trace: Trace): PhaseJob {
    const { kernel, geometry, outline } = this;
    const { host, state, chunk } = run;
    const traceKey = `${trace.visits.map(({ piece, slots }) => `${piece.index}:${slots.join()}`).join(' ')}>${trace.next}`;
    const { phase, variants } = cached(this.phases, traceKey, () => ({
      phase: buildPhase(kernel.graph, outline, geometry, trace),
      variants: new Map<string, Passes>(),
    }));
    phase.slots.forEach((leaf, i) => host.set(leaf, trace.values[i]));

    const sheets: Scratch[] = [];
    const inputs = new Map<Expr, Channel | undefined>();
    const tickets: Expr[] = [];
    for (const [capture, leaf] of phase.inputs) {
      const place = state.get(capture);
      if (place && !sheets.includes(place.scratch)) sheets.push(place.scratch);
      inputs.set(leaf, place && { sheet: sheets.indexOf(place.scratch), channel: place.channel });
      if (place?.scratch.isTicket) tickets.push(leaf);
    }
    const ownerships = this.findOwnerships(run, phase, tickets);
    const owners = new Map([...ownerships].map(([memory, ownership]) => [memory, ownership.owners]));
    const row = chunk.size[1] * chunk.size[2] === 1;
    const key = JSON.stringify([
      row,
      [...inputs.values()],
      kernel.memories.map(run.storageOf),
      [...owners].map(([{ name }, list]) => [
        name,
        list.map(({ identity, plausible, probes, spacing, repeats }) => [
          [...identity].flat().map(({ id }) => id),
          plausible.id,
          probes,
          spacing,
          repeats > 1,
        ]),
      ]),
    ]);
    const passes = cached(variants, key, () => {
      const storageOf = (memory: Memory): Storage =>
        memory.global ? run.storageOf(memory) : isRanks(memory) ? 'ranks' : 'bits';
      const { textureUnits, maxAttachments } = this.abilities;
      return planPasses(
        { kernel, geometry, phase, row, textureUnits, storageOf },
        { maxAttachments, inputSheets: sheets.length, inputs, tickets, owners },
      );
    });

    sheets.push(...times(passes.sheetCount - sheets.length, () => ({})));
    for (const [capture, { sheet, channel }] of passes.saved) state.set(capture, { scratch: sheets[sheet], channel });
    for (const { piece } of trace.visits) if (piece.body[0]?.op === 'update') state.delete(piece.defines[0]);
    const atomics = phase.updates.map((update) => this.planAtomic(run, update));
    for (const capture of state.keys()) if (!isLive(outline, capture, trace.next)) state.delete(capture);
    const bounds = new Map([...ownerships].map(([memory, ownership]) => [memory, ownership.bounds]));
    return {
      job: 'phase',
      passes,
      sheets,
      bounds,
      atomics,
      retained: new Set([...state.values()].map(({ scratch }) => scratch)),
    };
  }

  private findOwnerships(run: Run, phase: Phase, tickets: readonly Expr[]): Map<Memory, Ownership> {
    const ownerships = new Map<Memory, Ownership>();
    for (const [memory, { writes, occurrences }] of this.shortcuts ? phase.stores : []) {
      const ownership = findOwners(this.domainOf(run, tickets), this.kernel.ids.global, run.host, occurrences);
      if (!ownership) continue;
      const covered = ownership.bounds.reduce(
        (product, [low, high]) => product * (high - low + 1),
        memory.space === 'texture' ? 1 : 1 / 4,
      );
      const points = volumeOf(run.chunk.size) * this.geometry.groupSize * writes.length;
      if (!ownership.owners.length || covered <= TEXELS_PER_POINT * points + FREE_TEXELS)
        ownerships.set(memory, ownership);
    }
    return ownerships;
  }

  private planAtomic(run: Run, { memory, values, statement, occurrence }: Phase['updates'][number]): AtomicPlan {
    const { host, chunk, state } = run;
    const { groupSize } = this.geometry;
    const groups = volumeOf(chunk.size);
    const shared = memory.space === 'workgroup';
    const last = (shared ? groups * groupStride(memory) : host.get(memory.extent[0])) - 1;
    const family = shared && groups > 1 ? undefined : analyse(this.domainOf(run), { ...occurrence, size: 1 });
    const [low, high] = family ? boundsOf(family)[0] : [0, last];
    const job = {
      operation: statement.operation,
      signed: values[0].kind === 'i32',
      count: groups * groupSize,
      firstWord: low + 4 * host.get(placementLeaves(this.kernel.graph, memory)[0]),
      wordCount: Math.max(Math.min(high, last) - low + 1, 0),
      wantsResults: statement.results.length > 0,
      constantOperand: values[0].kind === 'f32' ? undefined : host.find(values[0]),
      ...(shared && groups > 1 && { groupSize, groupWords: groupStride(memory) }),
      shortcuts: this.shortcuts,
    };
    const results = job.wantsResults ? { isTicket: isAppend(job) } : undefined;
    if (results) state.set(statement.results[0], { scratch: results, channel: 0 });
    return { ...job, memory, results };
  }
}
