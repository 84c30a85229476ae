// Turns one dispatch into a stream of jobs for the device. It touches no GPU state, so it can also rehearse.
import { Ranges } from '../../../ir/flat/ranges.js';
import type { FlatKernel } from '../../../ir/flat/statements.js';
import { ChunkGeometry, chunksOf, volumeOf, type Chunk } from './chunk.js';
import type { Jobs } from './jobs.js';
import { outlineOf, type Outline } from './outline.js';
import { PhasePlanner, type Dispatch, type Run, type Settings } from './phase-planner.js';
import { Tracer, WRITES_PER_PHASE } from './trace.js';

/** What a chunk may spend on state, records and workgroup memory. Atomics and the pool take up to 48 MB each besides. */
const CHUNK_BYTES = 32 * 2 ** 20;
const MAX_SLOTS = 2 ** 20;
/** Finding out that a dispatch needs no chunks means planning it twice. */
const MOST_TRIAL_PHASES = 64;

export class Planner {
  readonly outline: Outline;
  private readonly geometry: ChunkGeometry;
  private readonly phases: PhasePlanner;
  private readonly groupsPerChunk: number;

  constructor(
    readonly kernel: FlatKernel,
    readonly settings: Settings,
  ) {
    this.outline = outlineOf(kernel);
    this.geometry = new ChunkGeometry(kernel);
    this.phases = new PhasePlanner(kernel, this.outline, this.geometry, settings);
    const slots = Math.min(CHUNK_BYTES / this.bytesPerSlot(), MAX_SLOTS, settings.abilities.maxTextureSize ** 2);
    this.groupsPerChunk = Math.floor(slots / this.geometry.groupSize);
  }

  *plan(dispatch: Dispatch): Jobs {
    const { ids, workgroupSize } = this.kernel;
    const groups = dispatch.threads.map((count, axis) => Math.ceil(count / workgroupSize[axis]));
    groups.forEach((count, axis) => dispatch.host.set(ids.groupCount[axis], count));
    const whole = volumeOf(groups) <= this.groupsPerChunk || this.needsNoRecords(dispatch, groups);
    for (const chunk of chunksOf(groups, whole ? Infinity : this.groupsPerChunk)) {
      yield { job: 'chunk', groups: volumeOf(chunk.size), slots: volumeOf(chunk.size) * this.geometry.groupSize };
      yield* this.planChunk(dispatch, chunk);
    }
  }

  private *planChunk(dispatch: Dispatch, chunk: Chunk): Jobs {
    const { host, threads } = dispatch;
    const { loops } = this.settings;
    const run: Run = { ...dispatch, chunk, axes: this.geometry.enter(chunk, threads, host), state: new Map() };
    const events = new Tracer(this.outline, host, () => new Ranges(this.phases.domainOf(run)), loops.limitOf).run();
    for (let next = events.next(); !next.done;) {
      const event = next.value;
      let answer: boolean | undefined;
      if (event.event === 'phase') yield this.phases.plan(run, event);
      else if (event.event === 'pause') yield { job: 'pause' };
      else if (event.event === 'overrun') throw loops.overrun(event.loop);
      else answer = yield { job: 'poll', loop: event.loop, ...run.state.get(event.loop.running!)! };
      next = events.next(answer);
    }
  }

  /** A kernel that only gathers can run in one go, as long as its workgroup memory fits. */
  private needsNoRecords(dispatch: Dispatch, size: number[]): boolean {
    const { maxTextureSize } = this.settings.abilities;
    if (2 * this.sharedBytes() * volumeOf(size) > Math.min(CHUNK_BYTES, 16 * maxTextureSize ** 2)) return false;
    let count = 0;
    for (const job of this.planChunk(dispatch, { origin: [0, 0, 0], size })) {
      if (job.job !== 'phase' || job.passes.records.length || ++count > MOST_TRIAL_PHASES) return false;
    }
    return true;
  }

  private sharedBytes(): number {
    const memories = new Set(this.outline.pieces.flatMap(({ accesses }) => accesses.map(({ memory }) => memory)));
    return [...memories].reduce((sum, { space, size }) => sum + (space === 'workgroup' ? 4 * size : 0), 0);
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
    const sheets = recordSheets + (loops.length ? WRITES_PER_PHASE : 0) + 2 * stateSheets;
    return 16 * sheets + (2 * this.sharedBytes()) / this.geometry.groupSize;
  }
}
