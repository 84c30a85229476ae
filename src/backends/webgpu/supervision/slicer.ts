// Runs a dispatch in slices. It loads at the first one that may be long, or once the device has shown a fault.
import type { LateError } from '../../../core/backend.js';
import { volumeOf } from '../grid.js';
import { MOST_BATCH_MILLISECONDS } from '../limits.js';
import type { Hear, Job, Supervisor } from './supervisor.js';
import { evenShare, nextBox, Pace, type Box } from './slices.js';

/** A longer dispatch waits for each slice, which keeps its speed up to date. */
const MOST_QUEUED_SLICES = 16;

export class Slicer {
  readonly pace = new Pace();

  constructor(private readonly supervisor: Supervisor) {}

  dispatch(job: Job, isShort: boolean): void | Promise<void> {
    const { pace } = this;
    const total = volumeOf(job.call.grid.groups);
    const milliseconds = pace.millisecondsFor(total * job.operations);
    const isPredictable = isShort || (pace.isKnown && milliseconds < MOST_QUEUED_SLICES * MOST_BATCH_MILLISECONDS);
    if (this.supervisor.watch?.wasCutShort || !isPredictable) return this.runTimed(job, total);
    this.submit(job, 0, total, isShort ? total : pace.sliceFor(job.operations));
  }

  /** Sends one slice at a time, and sizes each by how long the last took. */
  private async runTimed(job: Job, total: number): Promise<void> {
    const { pace } = this;
    const { queue } = this.supervisor;
    const { operations } = job;
    await queue.finish();
    let done = 0;
    do {
      const slice = Math.min(pace.sliceFor(operations), this.mostWorkgroups(operations));
      const end = Math.min(done + slice, total);
      const started = performance.now();
      const outcome: { error?: LateError; isDropped?: boolean } = {};
      this.submit(job, done, end, slice, (error, isDropped) => Object.assign(outcome, { error, isDropped }));
      await queue.finish();
      if (outcome.error) throw await outcome.error;
      if (outcome.isDropped) return;
      // A last small slice would time only the waiting.
      if (end && (!done || 2 * (end - done) > slice)) pace.record(end - done, operations, performance.now() - started);
      done = end;
    } while (done < total);
  }

  private mostWorkgroups(operations: number): number {
    return Math.max(Math.floor(this.supervisor.ledger.mostOperations / operations), 1);
  }

  /** Records the workgroups from `start` to `end`, in slices of at most `wanted`. With none, the dispatch is indirect. */
  private submit(job: Job, start: number, end: number, wanted: number, hear?: Hear): void {
    const { supervisor } = this;
    const { groups } = job.call.grid;
    if (!end) return supervisor.record(job, undefined, hear);
    const slice = Math.min(evenShare(end - start, wanted), this.mostWorkgroups(job.operations));
    if (slice < volumeOf(groups))
      supervisor.kernel.notes.add('A long dispatch runs in slices, to stay under the watchdogs.');
    const boxes: Box[] = [];
    for (let done = start; done < end;) {
      const box = nextBox(groups, done, Math.min(slice, end - done));
      boxes.push(box);
      done += volumeOf(box[1]);
    }
    supervisor.record(job, boxes, hear);
  }
}
