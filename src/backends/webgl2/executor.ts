// Carries out a planner's jobs on the device.
import type { Memory } from '../../ir/flat/expr.js';
import type { Graph } from '../../ir/flat/graph.js';
import { toBits } from '../../ir/primitives.js';
import type { AtomicResults } from './atomics/job.js';
import type { BoundResources } from './bound-resources.js';
import type { Gpu } from './device/gpu.js';
import type { Pass, Uniforms } from './device/pass.js';
import { log2Width, sheetShapeFor, wholeOf, type Rect, type Sheet } from './device/sheet.js';
import { bufferUniforms } from './glsl/buffers.js';
import { targetShift } from './glsl/leaves.js';
import type { Shader } from './glsl/shader.js';
import { drawPaced, TooLongForOnePass } from './pacing.js';
import { atomics, lanes, limits, scattering, seek, specialising } from './parts.js';
import type { Job, Jobs, PhaseJob, Scratch } from './plan/jobs.js';
import { HEAVY_OPERATIONS, type Passes } from './plan/passes.js';
import { isRanks, type ScratchMemory } from './plan/scratch.js';
import type { Task } from './task.js';
import { tuning } from './tuning.js';

/** What a gather spends on finding an invocation. */
const SEARCH_OPERATIONS = 32;

const linked = new WeakSet<Passes>();

export async function link(gpu: Gpu, passes: Passes): Promise<void> {
  const shaders: { fragment: string; vertex?: string }[] = [
    ...passes.records,
    ...passes.gathers,
    ...passes.scatters,
  ].map(({ shader }) => shader);
  await Promise.all(shaders.map(({ fragment, vertex }) => gpu.prepare(fragment, vertex)));
  linked.add(passes);
}

export class Executor {
  /** Whether any bound resource has changed yet. */
  hasWritten = false;
  private readonly scratch = new Map<Scratch, Sheet | AtomicResults>();
  private slots = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly graph: Graph,
    private readonly resources: BoundResources,
  ) {}

  *run(jobs: Jobs, observe: (job: Job) => void): Task {
    try {
      for (let next = jobs.next(); !next.done;) {
        observe(next.value);
        next = jobs.next(yield* this.perform(next.value));
      }
    } finally {
      this.releaseAllBut();
      this.resources.release();
    }
  }

  private *perform(job: Job): Task<boolean | undefined> {
    if (job.job === 'poll') return yield* this.poll(job.scratch, job.channel);
    if (job.job === 'phase') yield* this.phase(job);
    else if (job.job === 'fetch') yield job.part.load();
    else if (job.job === 'pause') yield this.gpu.finish();
    else {
      this.slots = job.slots;
      this.resources.startChunk(job.groups);
    }
    return undefined;
  }

  private *poll(scratch: Scratch, channel: number): Task<boolean> {
    return (yield limits.code.anySlotSet(this.gpu, this.sheetOf(scratch), channel, this.slots)) as boolean;
  }

  private *phase(job: PhaseJob): Task {
    const { gpu } = this;
    const { passes, sheets } = job;
    const { gathers, scatters, exhausted } = passes;
    for (const scatter of scatters) scattering.code.checkPoints(gpu, scatter);
    if (!linked.has(passes)) yield link(gpu, passes);
    yield* this.record(job);
    if (exhausted && (yield* this.poll(sheets[exhausted.sheet], exhausted.channel))) throw new TooLongForOnePass();
    yield* this.gather(job);
    const sheetAt = (index: number): Sheet => this.sheetOf(sheets[index]);
    for (const scatter of scatters) scattering.code.drawScatter(gpu, scatter, sheetAt, this.slots, this.resources);
    this.update(job);
    this.hasWritten ||= [...gathers, ...scatters, ...job.atomics].some(({ memory }) => memory.space !== 'workgroup');
    this.releaseAllBut(job.retained);
  }

  private *record(job: PhaseJob): Task {
    const { width, height } = sheetShapeFor(this.slots, this.gpu.abilities.maxTextureSize);
    for (const { shader, sheets } of job.passes.records) {
      const targets = sheets.map((sheet) => this.acquire(job.sheets[sheet], { width, height, format: 'rgba32ui' }));
      yield* this.draw(job, shader, job.operations, targets);
    }
  }

  /** Nothing is committed until every gather has read the old contents. */
  private *gather(job: PhaseJob): Task {
    const { resources } = this;
    const drawn: [Memory, Rect, Scratch][] = [];
    for (const { shader, memory, runs, isHeavy } of job.passes.gathers) {
      const rect = resources.rectOf(memory, job.ownerships.get(memory)!.bounds);
      if (!rect) continue;
      const operations =
        runs * (SEARCH_OPERATIONS + (isHeavy ? job.operations : Math.min(job.operations, HEAVY_OPERATIONS)));
      const next: Scratch = {};
      yield* this.draw(job, shader, operations, [this.acquire(next, resources.writable(memory).sheet)], rect);
      drawn.push([memory, rect, next]);
    }
    for (const [memory, rect, next] of drawn) {
      resources.writable(memory).commit(this.sheetOf(next), rect);
      this.scratch.delete(next);
    }
  }

  private update({ passes, sheets, atomics: plans }: PhaseJob): void {
    plans.forEach(({ memory, results, ...job }, i) => {
      const records = this.sheetOf(sheets[passes.updates[i]]);
      const destination = this.resources.buffer(memory);
      const outcome = atomics.code.applyAtomics(this.gpu, { ...job, records, destination });
      if (results) this.scratch.set(results, outcome!);
    });
  }

  private *draw(job: PhaseJob, shader: Shader, operations: number, targets: Sheet[], rect = wholeOf(targets[0])): Task {
    const { gpu, graph, resources } = this;
    const { host } = resources;
    host.set(targetShift(graph), log2Width(targets[0]));
    const uniforms: Uniforms = {};
    for (const memory of shader.memories)
      Object.assign(uniforms, memory.global ? resources.uniformsOf(memory) : this.scratchUniforms(job, memory));

    shader.specialised = undefined;
    if (rect.width * rect.height * operations >= tuning.worthSpecialising) {
      yield* (shader.draft.merging?.lanes ?? 1) > 1 ? seek(specialising, lanes) : seek(specialising);
      if (specialising.loaded)
        shader.specialised = yield* specialising.loaded.specialise(gpu, shader, host, uniforms, rect, operations);
    }
    const { fragment, passed, packed, isWide } = shader.specialised ?? shader;
    if (packed.length) this.scratch.set({}, limits.code.packSheets(gpu, packed, uniforms));
    const words = (uniforms.host = new Uint32Array(4 * Math.ceil(passed.length / 4)));
    passed.forEach((expr, i) => (words[i] = toBits(host.get(expr), expr.kind)));
    const pass = { fragment, uniforms, targets, rect };
    const draw = (drawn: Pass, runs = 1): Task => drawPaced(gpu, shader, drawn, runs * operations, job.bounded);
    yield* isWide ? lanes.code.drawWide(gpu, pass, draw) : draw(pass);
  }

  private scratchUniforms({ sheets }: PhaseJob, memory: Memory): Uniforms {
    const scratch = sheets[(memory as ScratchMemory).sheet];
    return isRanks(memory)
      ? (this.scratch.get(scratch) as AtomicResults).ranks!(memory.name)
      : bufferUniforms(memory.name, this.sheetOf(scratch));
  }

  /** The sheet is released at the end of the phase, unless that retains it. */
  private acquire(scratch: Scratch, { width, height, format }: Omit<Sheet, 'texture'>): Sheet {
    const sheet = this.gpu.acquire(width, height, format);
    this.scratch.set(scratch, sheet);
    return sheet;
  }

  private sheetOf(scratch: Scratch): Sheet {
    const held = this.scratch.get(scratch)!;
    return 'oldValues' in held ? held.oldValues() : held;
  }

  private releaseAllBut(retained?: ReadonlySet<Scratch>): void {
    for (const [scratch, held] of this.scratch) {
      if (retained?.has(scratch)) continue;
      if ('oldValues' in held) held.release();
      else this.gpu.release(held);
      this.scratch.delete(scratch);
    }
  }
}
