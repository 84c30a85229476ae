// Carries out the phases that have scratch sheets, and keeps those sheets from one phase to the next.
import type { Memory } from '../../../ir/flat/expr.js';
import type { AtomicResults } from '../atomics/job.js';
import type { Uniforms } from '../device/pass.js';
import { sheetShapeFor, wholeOf, type Sheet } from '../device/sheet.js';
import type { Executor } from '../executor.js';
import { bufferUniforms } from '../glsl/buffers.js';
import { TooLongForOnePass } from '../pacing.js';
import { atomics, packing, scattering } from '../parts.js';
import type { PhaseJob, Scratch } from '../plan/jobs.js';
import { isRanks, type ScratchMemory } from '../plan/scratch.js';
import type { Task } from '../task.js';
import { anySlotSet } from './poll.js';

export class Recorder {
  private readonly held = new Map<Scratch, Sheet | AtomicResults>();

  constructor(private readonly executor: Executor) {}

  *phase(job: PhaseJob): Task {
    const { executor } = this;
    const { gpu, resources, slots } = executor;
    const { passes, sheets } = job;
    const { scatters, exhausted } = passes;
    for (const scatter of scatters) scattering.code.checkPoints(gpu, scatter);
    const recording = this.record(job);
    yield* packing.loaded?.sharingPacks(gpu, recording) ?? recording;
    if (exhausted && (yield* this.poll(sheets[exhausted.sheet], exhausted.channel))) throw new TooLongForOnePass();
    yield* executor.gather(job);
    const sheetAt = (index: number): Sheet => this.sheetOf(sheets[index]);
    for (const scatter of scatters) scattering.code.drawScatter(gpu, scatter, sheetAt, slots, resources);
    job.atomics.forEach(({ memory, results, ...plan }, i) => {
      const records = sheetAt(passes.updates[i]);
      const outcome = atomics.code.applyAtomics(gpu, { ...plan, records, destination: resources.buffer(memory) });
      if (results) this.held.set(results, outcome!);
    });
    executor.hasWritten ||= [...scatters, ...job.atomics].some(({ memory }) => memory.space !== 'workgroup');
    this.releaseAllBut(job.retained);
  }

  /** Whether a channel is set in any slot. */
  *poll(scratch: Scratch, channel: number): Task<boolean> {
    const { gpu, slots } = this.executor;
    return (yield anySlotSet(gpu, this.sheetOf(scratch), channel, slots)) as boolean;
  }

  uniformsOf({ sheets }: PhaseJob, memory: Memory): Uniforms {
    const scratch = sheets[(memory as ScratchMemory).sheet];
    return isRanks(memory)
      ? (this.held.get(scratch) as AtomicResults).ranks!(memory.name)
      : bufferUniforms(memory.name, this.sheetOf(scratch));
  }

  releaseAllBut(retained?: ReadonlySet<Scratch>): void {
    for (const [scratch, held] of this.held) {
      if (retained?.has(scratch)) continue;
      if ('oldValues' in held) held.release();
      else this.executor.gpu.release(held);
      this.held.delete(scratch);
    }
  }

  private *record(job: PhaseJob): Task {
    const { executor } = this;
    const { gpu, slots } = executor;
    const shape = sheetShapeFor(slots, gpu.abilities.maxTextureSize);
    for (const { shader, sheets } of job.passes.records) {
      const targets = sheets.map((index) => {
        const sheet = gpu.acquire(shape.width, shape.height, 'rgba32ui');
        this.held.set(job.sheets[index], sheet);
        return sheet;
      });
      yield* executor.draw(job, shader, job.operations, targets, wholeOf(shape));
    }
  }

  private sheetOf(scratch: Scratch): Sheet {
    const held = this.held.get(scratch)!;
    return 'oldValues' in held ? held.oldValues() : held;
  }
}
