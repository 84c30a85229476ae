// Carries out a planner's jobs on the device. What a phase does with scratch sheets is in records/recorder.ts.
import type { Graph } from '../../ir/flat/graph.js';
import { toBits } from '../../ir/primitives.js';
import type { BoundResources } from './bound-resources.js';
import type { Gpu } from './device/gpu.js';
import type { Pass, Uniforms } from './device/pass.js';
import { log2Width, type Rect, type Sheet, type Writable } from './device/sheet.js';
import { targetShift } from './glsl/leaves.js';
import type { Shader } from './glsl/shader.js';
import { drawPaced } from './pacing.js';
import { lanes, packing, records, seek, specialising } from './parts.js';
import type { Job, Jobs, PhaseJob } from './plan/jobs.js';
import { HEAVY_OPERATIONS, type Passes } from './plan/passes.js';
import type { Recorder } from './records/recorder.js';
import type { Task } from './task.js';
import { tuning } from './tuning.js';

/** What a gather spends on finding an invocation. */
const SEARCH_OPERATIONS = 32;

const linked = new WeakSet<Passes>();

export async function link(gpu: Gpu, passes: Passes): Promise<void> {
  const all: { shader: { fragment: string; vertex?: string } }[] = [
    ...passes.records,
    ...passes.gathers,
    ...passes.scatters,
  ];
  await Promise.all(all.map(({ shader }) => gpu.prepare(shader.fragment, shader.vertex)));
  linked.add(passes);
}

export class Executor {
  /** Whether any bound resource has changed yet. */
  hasWritten = false;
  /** Of the current chunk. */
  slots = 0;
  /** Present from the first phase that has scratch sheets. */
  private recorder?: Recorder;

  constructor(
    readonly gpu: Gpu,
    private readonly graph: Graph,
    readonly resources: BoundResources,
  ) {}

  *run(jobs: Jobs, observe: (job: Job) => void): Task {
    try {
      for (let next = jobs.next(); !next.done;) {
        observe(next.value);
        next = jobs.next(yield* this.perform(next.value));
      }
    } finally {
      this.recorder?.releaseAllBut();
      this.resources.release();
    }
  }

  /** Nothing is committed until every gather has read the old contents. */
  *gather(job: PhaseJob): Task {
    const { gpu, resources } = this;
    const drawn: [resource: Writable, next: Sheet, rect: Rect][] = [];
    try {
      for (const { shader, memory, runs, isHeavy } of job.passes.gathers) {
        const rect = resources.rectOf(memory, job.ownerships.get(memory)!.bounds);
        if (!rect) continue;
        const operations =
          runs * (SEARCH_OPERATIONS + (isHeavy ? job.operations : Math.min(job.operations, HEAVY_OPERATIONS)));
        const resource = resources.writable(memory);
        const { width, height, format } = resource.sheet;
        const next = gpu.acquire(width, height, format);
        drawn.push([resource, next, rect]);
        yield* this.draw(job, shader, operations, [next], rect);
      }
      this.hasWritten ||= job.passes.gathers.some(({ memory }) => memory.space !== 'workgroup');
      for (const [resource, next, rect] of drawn.splice(0)) resource.commit(next, rect);
    } finally {
      for (const [, next] of drawn) gpu.release(next);
    }
  }

  *draw(job: PhaseJob, shader: Shader, operations: number, targets: Sheet[], rect: Rect): Task {
    const { gpu, graph, resources } = this;
    const { host } = resources;
    host.set(targetShift(graph), log2Width(targets[0]));
    const uniforms: Uniforms = {};
    for (const memory of shader.memories)
      Object.assign(uniforms, memory.global ? resources.uniformsOf(memory) : this.recorder!.uniformsOf(job, memory));

    shader.specialised = undefined;
    if (rect.width * rect.height * operations >= tuning.worthSpecialising) {
      yield* (shader.draft.merging?.lanes ?? 1) > 1 ? seek(specialising, lanes) : seek(specialising);
      if (specialising.loaded)
        shader.specialised = yield* specialising.loaded.specialise(gpu, shader, host, uniforms, rect, operations);
    }
    const { fragment, passed, packed, isWide } = shader.specialised ?? shader;
    const words = (uniforms.host = new Uint32Array(4 * Math.ceil(passed.length / 4)));
    passed.forEach((expr, i) => (words[i] = toBits(host.get(expr), expr.kind)));
    const pass = { fragment, uniforms, targets, rect };
    const draw = (drawn: Pass, runs = 1): Task => drawPaced(gpu, shader, drawn, runs * operations, job.bounded);
    const drawing = isWide ? lanes.code.drawWide(gpu, pass, draw) : draw(pass);
    yield* packed.length ? packing.code.whilePacked(gpu, packed, uniforms, drawing) : drawing;
  }

  private *perform(job: Job): Task<boolean | undefined> {
    if (job.job === 'poll') return yield* this.recorder!.poll(job.scratch, job.channel);
    if (job.job === 'phase') {
      if (!linked.has(job.passes)) yield link(this.gpu, job.passes);
      if (job.sheets.length) this.recorder ??= new records.code.Recorder(this);
      yield* this.recorder?.phase(job) ?? this.gather(job);
    } else if (job.job === 'fetch') yield job.part.load();
    else if (job.job === 'pause') yield this.gpu.finish();
    else {
      this.slots = job.slots;
      this.resources.startChunk(job.groups);
    }
    return undefined;
  }
}
