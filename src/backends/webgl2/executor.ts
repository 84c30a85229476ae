// Carries out a planner's jobs on the device.
import { times, type Memory } from '../../ir/flat/expr.js';
import type { Graph } from '../../ir/flat/graph.js';
import { toBits } from '../../ir/primitives.js';
import { applyAtomics, type AtomicResults } from './atomics/index.js';
import type { BoundResources } from './bound-resources.js';
import type { Gpu, Rect, Sheet, Uniforms } from './device/gpu.js';
import { log2Width, sheetShapeFor } from './device/sheet.js';
import { listUniforms } from './device/words.js';
import type { Shader } from './glsl/shader.js';
import { anySlotSet } from './passes/poll.js';
import { packSheets, type Listed } from './passes/pack.js';
import { targetShift } from './passes/record.js';
import type { Passes } from './plan/passes.js';
import type { Job, PhaseJob, Scratch } from './plan/planner.js';
import { isRanks, type ScratchMemory } from './plan/scratch.js';

/** Yields each promise that it has to wait for. */
export type Task<Result = void> = Generator<Promise<unknown>, Result, unknown>;

const linked = new WeakSet<Passes>();

export class Executor {
  private readonly scratch = new Map<Scratch, Sheet | AtomicResults>();
  private slots = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly graph: Graph,
    private readonly resources: BoundResources,
  ) {}

  *run(jobs: Generator<Job, void, boolean | undefined>, observe: (job: Job) => void): Task {
    try {
      for (let next = jobs.next(); !next.done;) {
        observe(next.value);
        next = jobs.next(yield* this.perform(next.value));
      }
    } finally {
      this.releaseAllBut(new Set());
      this.resources.release();
    }
  }

  private *perform(job: Job): Task<boolean | undefined> {
    const { gpu } = this;
    if (job.job === 'poll')
      return (yield anySlotSet(gpu, this.sheetOf(job.scratch), job.channel, this.slots)) as boolean;
    if (job.job === 'pause') yield gpu.finish();
    else if (job.job === 'chunk') {
      this.slots = job.slots;
      this.resources.startChunk(job.groups);
    } else {
      const { records, gathers, scatters } = job.passes;
      if (!linked.has(job.passes)) {
        const shaders: { fragment: string; vertex?: string }[] = [...records, ...gathers, ...scatters].map(
          ({ shader }) => shader,
        );
        yield Promise.all(shaders.map(({ fragment, vertex }) => gpu.prepare(fragment, vertex)));
        linked.add(job.passes);
      }
      this.record(job);
      this.gather(job);
      this.scatter(job);
      this.update(job);
      this.releaseAllBut(job.retained);
    }
    return undefined;
  }

  private record(job: PhaseJob): void {
    const { gpu } = this;
    const { width, height } = sheetShapeFor(this.slots, gpu.abilities.maxTextureSize);
    for (const { shader, sheets } of job.passes.records) {
      for (const sheet of sheets) this.scratch.set(job.sheets[sheet], gpu.acquire(width, height, 'rgba32ui'));
      this.draw(
        job,
        shader,
        sheets.map((sheet) => this.sheetOf(job.sheets[sheet])),
      );
    }
  }

  /** Nothing is committed until every gather has read the old contents. */
  private gather(job: PhaseJob): void {
    const { gpu, resources } = this;
    const drawn = job.passes.gathers.flatMap(({ shader, memory }) => {
      const rect = resources.rectOf(memory, job.bounds.get(memory)!);
      if (!rect) return [];
      const resource = resources.writable(memory);
      const { width, height, format } = resource.sheet;
      const next = gpu.acquire(width, height, format);
      this.draw(job, shader, [next], rect);
      return [() => resource.commit(next, rect)];
    });
    for (const commit of drawn) commit();
  }

  private scatter({ passes, sheets }: PhaseJob): void {
    for (const { shader, memory, addresses, values } of passes.scatters) {
      const { vertex, fragment, starts, size } = shader;
      const resource = this.resources.writable(memory);
      const { sheet } = resource;
      const uniforms = {
        ...listUniforms('addresses', this.sheetOf(sheets[addresses])),
        ...listUniforms('values', this.sheetOf(sheets[values])),
        target: [sheet.width, sheet.height],
      };
      for (const start of starts) {
        const colorMask = times(4, (channel) => channel >= start && channel < start + size);
        this.gpu.draw({
          vertex,
          fragment,
          uniforms: { ...uniforms, start },
          targets: [sheet],
          points: this.slots,
          colorMask,
        });
      }
      resource.touch();
    }
  }

  private update({ passes, sheets, atomics }: PhaseJob): void {
    atomics.forEach(({ memory, results, ...job }, i) => {
      const records = this.sheetOf(sheets[passes.updates[i]]);
      const outcome = applyAtomics(this.gpu, { ...job, records, destination: this.resources.buffer(memory) });
      if (results) this.scratch.set(results, outcome!);
    });
  }

  private draw(job: PhaseJob, { fragment, passed, memories, packed }: Shader, targets: Sheet[], rect?: Rect): void {
    const { gpu, resources } = this;
    const { host } = resources;
    host.set(targetShift(this.graph), log2Width(targets[0]));
    const words = new Uint32Array(4 * Math.ceil(passed.length / 4));
    passed.forEach((expr, i) => (words[i] = toBits(host.get(expr), expr.kind)));
    const uniforms: Uniforms = { host: words };

    const scratchOf = (memory: Memory): Scratch => job.sheets[(memory as ScratchMemory).sheet];
    const listed = (memory: Memory): Listed | undefined =>
      memory.global
        ? resources.listed(memory)
        : isRanks(memory)
          ? undefined
          : { sheet: this.sheetOf(scratchOf(memory)), first: 0 };
    const together = packSheets(
      gpu,
      packed.map((memory) => listed(memory)!),
    );
    for (const memory of memories) {
      const { name } = memory;
      const list = together[packed.indexOf(memory)] ?? listed(memory);
      if (list) {
        uniforms[packed.includes(memory) ? 'packedSheet' : `${name}_sheet`] = list.sheet;
        uniforms[`${name}_grid`] = [list.first, list.sheet.width - 1, log2Width(list.sheet)];
      } else if (memory.global) Object.assign(uniforms, resources.uniformsOf(memory));
      else Object.assign(uniforms, (this.scratch.get(scratchOf(memory)) as AtomicResults).ranks!.uniforms(name));
    }
    gpu.draw({ fragment, uniforms, targets, rect });
    if (together.length) gpu.release(together[0].sheet);
  }

  private sheetOf(scratch: Scratch): Sheet {
    const held = this.scratch.get(scratch)!;
    return 'oldValues' in held ? held.oldValues() : held;
  }

  private releaseAllBut(retained: ReadonlySet<Scratch>): void {
    for (const [scratch, held] of this.scratch) {
      if (retained.has(scratch)) continue;
      if ('oldValues' in held) held.release();
      else this.gpu.release(held);
      this.scratch.delete(scratch);
    }
  }
}

/** Runs a task at once for as long as it can. Gives a promise only if it had to wait. */
export function runTask(task: Task): void | Promise<void> {
  const resumed = task.next();
  if (resumed.done) return undefined;
  // A loop, since a chain of promises would grow with every wait.
  return (async () => {
    for (let step: IteratorResult<Promise<unknown>, void> = resumed; !step.done;) {
      step = await step.value.then(
        (answer) => task.next(answer),
        (error: unknown) => task.throw(error),
      );
    }
  })();
}
