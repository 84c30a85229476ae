// Where the balls have been, and the spots of light that this makes.
import { createMover, type Mover } from './motion.js';
import { MAX_TRAIL, type Settings } from './settings.js';
import type { PhantomPoint } from './types.js';

interface Moment {
  readonly time: number;
  readonly centres: readonly PhantomPoint[];
}

/** Times are sums of steps, so one that should fall on the first moment may miss it by rounding. */
const TIME_SLACK = 1e-9;

export class Trail {
  private readonly move: Mover;
  /** Newest first, and never empty. */
  private readonly history: Moment[];

  constructor(settings: Settings) {
    this.move = createMover(settings);
    this.history = [{ time: 0, centres: this.move(0, settings) }];
  }

  get newest(): readonly PhantomPoint[] {
    return this.history[0].centres;
  }

  step(seconds: number, settings: Settings): void {
    const { history } = this;
    const time = history[0].time + seconds;
    history.unshift({ time, centres: this.move(seconds, settings) });
    // Enough is kept for the longest trail of one centre a step, so that lengthening it shows at once.
    const oldestNeeded = time - (settings.trail - 1) * settings.trailInterval;
    while (history.length > MAX_TRAIL && history[history.length - 2].time <= oldestNeeded) history.pop();
  }

  /** The kernel's `spots`: the column, row and weight of each centre, padded to four floats. */
  spots(settings: Settings): Float32Array {
    const { width, height, scale, trail, decay, trailOffset, trailInterval } = settings;
    const spots: number[] = [];
    for (let age = 0; age < trail; age++) {
      const centres = trailInterval ? this.centresAgo(age * trailInterval) : this.history[age]?.centres;
      for (const [x, y] of centres ?? []) {
        const column = (width >> 1) + (x + age * trailOffset[0]) * scale;
        const row = (height >> 1) - (y + age * trailOffset[1]) * scale;
        spots.push(column, row, decay ** age, 0);
      }
    }
    return Float32Array.from(spots);
  }

  private centresAgo(seconds: number): readonly PhantomPoint[] | undefined {
    const time = this.history[0].time - seconds;
    const index = this.history.findIndex((moment) => moment.time <= time + TIME_SLACK);
    if (index <= 0) return this.history[index]?.centres;
    const [newer, older] = [this.history[index - 1], this.history[index]];
    const part = (time - older.time) / (newer.time - older.time);
    return older.centres.map(([x, y], ball) => [
      x + (newer.centres[ball][0] - x) * part,
      y + (newer.centres[ball][1] - y) * part,
    ]);
  }
}
