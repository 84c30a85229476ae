// Times the frames of one engine's elements, and has the governor act on the times.
import { Governor, typical, type Load } from '../governor.js';

const REVIEW_MS = 250;
const FRAMES_PER_REVIEW = 3;
/** Timing one element alone means an extra wait for the device, so only one frame in this many does it. */
const FRAMES_PER_PROBE = 4;
/** A longer gap before a frame means that the page was hidden, or had nothing to draw. */
const LONGEST_IDLE_MS = 100;

export interface TimedLoad extends Load {
  work?: number;
}

export class FrameTimer {
  private readonly governor = new Governor();
  /** What each load took for a unit of effort, when it was last timed alone. */
  private readonly rates = new WeakMap<TimedLoad, number>();
  private intervals: number[] = [];
  private works: number[] = [];
  private frames = 0;
  private isChanging = false;

  /** The load to time alone in this frame, if the shares of the work matter at present. */
  chooseProbe<Probed extends TimedLoad>(loads: readonly Probed[]): Probed | undefined {
    if (!this.isChanging || loads.length < 2 || ++this.frames % FRAMES_PER_PROBE) return undefined;
    return loads[(this.frames / FRAMES_PER_PROBE) % loads.length];
  }

  noteProbe(load: TimedLoad, work: number): void {
    this.rates.set(load, work / load.effort);
  }

  /** `work` is how long the loads took together, and `idle` how long it had been since the frame before ended. */
  noteFrame(loads: readonly TimedLoad[], work: number, idle: number): void {
    this.works.push(work);
    this.intervals.push(work + Math.min(idle, LONGEST_IDLE_MS));
    const interval = typical(this.intervals);
    if (this.works.length >= FRAMES_PER_REVIEW && interval * this.works.length >= REVIEW_MS) {
      this.review(loads, typical(this.works), interval);
    }
  }

  private review(loads: readonly TimedLoad[], work: number, interval: number): void {
    [this.works, this.intervals] = [[], []];
    const weights = loads.map((load) => this.rates.get(load)! * load.effort || work / loads.length);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    loads.forEach((load, index) => (load.work = (work * weights[index]) / total || 0));
    const efforts = loads.map(({ effort }) => effort);
    this.governor.adjust(loads, interval);
    this.isChanging = loads.some((load, index) => load.effort !== efforts[index] || load.effort < load.maxEffort);
  }
}
