// Runs the stages frame by frame, and now and then times one frame piece by piece.
import type { Engine } from 'downlevel';
import { Governor, typical } from '../src/embed/governor.js';
import { showError } from './shared/errors.js';
import type { Stage } from './stage.js';

/** A timed frame waits for the device between its pieces, which the other frames never do. So most are not timed. */
const TIMING_PERIOD_MS = { settling: 250, settled: 750 };
const LONGEST_STEP_SECONDS = 0.1;

export class Player {
  isPaused = false;

  private readonly governor = new Governor();
  private stopLoop?: () => void;
  private lastFrameAt = 0;
  private nextTimingAt = 0;
  private frames = 0;
  private timedFrames = 0;
  /** Since the last timed frame. */
  private span = { start: 0, frames: 0, intervals: [] as number[] };

  constructor(
    private readonly engine: Engine,
    private readonly stages: readonly Stage[],
    private readonly onReport: (framesPerSecond: number) => void,
  ) {
    document.addEventListener('visibilitychange', () => this.followVisibility());
    this.followVisibility();
  }

  private followVisibility(): void {
    this.stopLoop?.();
    this.lastFrameAt = performance.now();
    this.span = { start: this.lastFrameAt, frames: 0, intervals: [] };
    // The engine's loop skips a frame while the device or the last frame is busy, so frames cannot pile up.
    this.stopLoop = document.hidden ? undefined : this.engine.loop(() => this.frame());
  }

  private async frame(): Promise<void> {
    const running = this.stages.filter((stage) => stage.scene);
    if (running.length === 0) return;
    const now = performance.now();
    const interval = now - this.lastFrameAt;
    this.lastFrameAt = now;
    this.frames++;
    if (this.span.frames++ > 0) this.span.intervals.push(interval);
    const seconds = this.isPaused ? 0 : Math.min(interval / 1000, LONGEST_STEP_SECONDS);

    const isDue = now >= this.nextTimingAt && this.span.intervals.length > 1;
    const timed = isDue
      ? running[this.timedFrames++ % running.length]
      : running.find(({ scene }) => scene?.hasUrgentRead);
    for (const stage of running.filter((other) => other !== timed && this.frames % other.framesPerTurn === 0)) {
      stage.compute(seconds * stage.framesPerTurn);
      stage.draw();
    }
    if (!timed) return;
    try {
      await this.timeFrame(timed, seconds);
    } catch (error) {
      showError(error);
    }
    if (isDue) this.report(running);
  }

  private async timeFrame(stage: Stage, seconds: number): Promise<void> {
    const { scene } = stage;
    await this.engine.finish();
    const compute = await this.timePiece(() => stage.compute(seconds));
    const draw = await this.timePiece(() => stage.draw());
    const start = performance.now();
    const reading = stage.scene?.readBack?.();
    await reading;
    if (stage.scene === scene) stage.times = { compute, draw, readBack: reading ? performance.now() - start : 0 };
  }

  private async timePiece(queueWork: () => void): Promise<number> {
    const start = performance.now();
    queueWork();
    await this.engine.finish();
    return performance.now() - start;
  }

  private report(running: readonly Stage[]): void {
    const now = performance.now();
    const { start, frames, intervals } = this.span;
    this.span = { start: now, frames: 0, intervals: [] };
    this.nextTimingAt = now + TIMING_PERIOD_MS[running.some((stage) => stage.isSettling) ? 'settling' : 'settled'];
    if (intervals.length === 0) return;
    if (!this.isPaused) this.governor.adjust(running, typical(intervals));
    this.onReport((1000 * frames) / (now - start));
  }
}
