// Holds 30 frames a second by changing how much each stage attempts.
import { clamp } from './dom.js';
import { MIN_EFFORT, type Stage } from './stage.js';

export const FRAME_BUDGET_MS = 1000 / 30;
/** Frames further apart than the first are too slow, and closer than the second have room for more work. */
const SLOW_MS = 32;
const QUICK_MS = 21;
/** With less work than this, slow frames are the display's doing: a power-saving mode, or compositing in software. */
const LIGHT_WORK_MS = 15;
/** How long an effort that proved too much is left untried. */
const MEMORY_MS = 20_000;

function workOf({ times }: Stage): number {
  return times ? times.compute + times.draw : 0;
}

/** The main stage is due three times as long as its companion. */
function usage(stage: Stage): number {
  return workOf(stage) / (stage.isMain ? 3 : 1);
}

export class Governor {
  private readonly ceilings = new WeakMap<object, { effort: number; until: number }>();

  private wasSlow = false;

  /** `interval` is the recent time between frames. */
  adjust(stages: readonly Stage[], interval: number): void {
    const work = stages.reduce((sum, stage) => sum + workOf(stage), 0);
    const free = stages.filter((stage) => stage.times && !stage.isPinned).sort((a, b) => usage(a) - usage(b));
    const isSlow = interval > SLOW_MS && work > LIGHT_WORK_MS;
    // A moment's competition from another program is no reason to restart a scene that has settled.
    const isLasting = this.wasSlow || stages.some((stage) => stage.isSettling);
    this.wasSlow = isSlow;
    if (isSlow) {
      const stage = free.reverse().find(({ effort }) => effort > MIN_EFFORT);
      if (stage && isLasting) this.lower(stage, clamp(0.85 * (SLOW_MS / interval), 0.25, 0.7));
    } else if (interval < QUICK_MS || work < LIGHT_WORK_MS / 1.6) {
      const stage = free.find((candidate) => this.ceilingOf(candidate) > 1.1 * candidate.effort);
      if (stage) stage.effort = Math.min(stage.effort * clamp(16 / work, 1.5, 4), this.ceilingOf(stage));
    }
  }

  private lower(stage: Stage, factor: number): void {
    if (stage.scene) this.ceilings.set(stage.scene, { effort: 0.7 * stage.effort, until: Date.now() + MEMORY_MS });
    stage.effort = Math.max(stage.effort * factor, MIN_EFFORT);
  }

  private ceilingOf({ scene, maxEffort }: Stage): number {
    const ceiling = scene && this.ceilings.get(scene);
    return ceiling && Date.now() < ceiling.until ? Math.min(ceiling.effort, maxEffort) : maxEffort;
  }
}
