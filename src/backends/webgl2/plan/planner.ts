// Turns one dispatch into a stream of jobs for the device. It touches no GPU state, so it can also rehearse.
import { isSharedWrite, memoriesIn, statementsIn, type FlatKernel } from '../../../ir/flat/statements.js';
import type { Repeat } from '../general/outline.js';
import { atomics, chunking, fetching, general, MissingPart } from '../parts.js';
import { ChunkGeometry, volumeOf, type Chunk } from './chunk.js';
import type { Dispatch, Planning, Run, Settings } from './context.js';
import { isCut } from './cuts.js';
import type { AtomicPlan, Jobs } from './jobs.js';
import { PhasePlanner } from './phase-planner.js';
import { wholePhase } from './phase.js';

/** What a chunk may spend on state, records and workgroup memory. Atomics and the pool take up to 48 MB each besides. */
const CHUNK_BYTES = 32 * 2 ** 20;
const MAX_SLOTS = 2 ** 20;
/** Finding out that a dispatch needs no chunks means planning it twice. */
const MOST_TRIAL_PHASES = 64;

/** How a chunk gets through the kernel. */
export interface Course {
  /** Those that the host drives. */
  readonly loops: readonly Repeat[];
  /** At most this many scratch sheets are needed, beyond those that record each write once. */
  readonly extraSheets: number;
  plan(run: Run): Jobs;
}

function onePhase(planning: Planning): Course {
  const planner = new PhasePlanner(planning, wholePhase(planning.kernel, planning.geometry));
  return {
    loops: [],
    extraSheets: 0,
    *plan(run) {
      const job = yield* fetching(() => planner.plan(run));
      const plans: AtomicPlan[] = [];
      for (const update of planner.phase.updates) plans.push(yield* atomics.code.planAtomic(planning, run, update));
      yield { ...job, atomics: plans };
    },
  };
}

export class Planner implements Planning {
  readonly geometry: ChunkGeometry;
  readonly course: Course;
  /** A workgroup's memory, which is there twice while a phase replaces it. */
  private readonly bytesPerGroup: number;
  private readonly groupsPerChunk: number;

  constructor(
    readonly kernel: FlatKernel,
    readonly settings: Settings,
  ) {
    const { graph, body } = kernel;
    const statements = statementsIn(body);
    const { groupSize } = (this.geometry = new ChunkGeometry(kernel));
    const hasCuts = statements.some((statement) => isCut(graph, statement));
    this.course = hasCuts && !atomics.loaded?.neverWaits(kernel) ? general.code.phaseSequence(this) : onePhase(this);
    this.bytesPerGroup = memoriesIn(body, 'workgroup').reduce((sum, { size }) => sum + 2 * 4 * size, 0);
    const sheets = statements
      .filter(isSharedWrite)
      .reduce((sum, { values }) => sum + Math.ceil((values.length + 1) / 4), this.course.extraSheets);
    const bytesPerSlot = 16 * sheets + this.bytesPerGroup / groupSize;
    const slots = Math.min(CHUNK_BYTES / bytesPerSlot, MAX_SLOTS, settings.abilities.maxTextureSize ** 2);
    this.groupsPerChunk = Math.floor(slots / groupSize);
  }

  *plan(dispatch: Dispatch): Jobs {
    const { ids, workgroupSize } = this.kernel;
    const size = dispatch.threads.map((count, axis) => Math.ceil(count / workgroupSize[axis]));
    size.forEach((count, axis) => dispatch.host.set(ids.groupCount[axis], count));
    const whole = { origin: [0, 0, 0], size };
    const fits = volumeOf(size) <= this.groupsPerChunk || this.needsNoRecords(dispatch, whole);
    for (const chunk of fits ? [whole] : chunking.code.chunksOf(size, this.groupsPerChunk)) {
      yield { job: 'chunk', groups: volumeOf(chunk.size), slots: volumeOf(chunk.size) * this.geometry.groupSize };
      yield* this.planChunk(dispatch, chunk);
    }
  }

  private planChunk(dispatch: Dispatch, chunk: Chunk): Jobs {
    return this.course.plan({ ...dispatch, chunk, axes: this.geometry.enter(chunk, dispatch.threads, dispatch.host) });
  }

  /** A kernel that only gathers can run in one go, as long as its workgroup memory fits. */
  private needsNoRecords(dispatch: Dispatch, whole: Chunk): boolean {
    const { maxTextureSize } = this.settings.abilities;
    if (this.bytesPerGroup * volumeOf(whole.size) > Math.min(CHUNK_BYTES, 16 * maxTextureSize ** 2)) return false;
    let count = 0;
    for (const job of this.planChunk(dispatch, whole)) {
      if (job.job === 'fetch') throw new MissingPart(job.part);
      if (job.job !== 'phase' || job.passes.records.length || ++count > MOST_TRIAL_PHASES) return false;
    }
    return true;
  }
}
