// Holds 30 frames a second by changing how much each thing on a page attempts. The elements and the demo share it.

export const FRAME_BUDGET_MS = 1000 / 30;
/** Frames further apart than the first are too slow, and closer than the second have room for more work. */
const SLOW_MS = 32;
const QUICK_MS = 21;
/** With less work than this, slow frames are the display's doing: a power-saving mode, or compositing in software. */
const LIGHT_WORK_MS = 15;
/** How long an effort that proved too much is left untried. A page that has just loaded is slower than it will be. */
const MEMORY_MS = { settling: 2000, settled: 20_000 };
/** Loads within this factor of the heaviest, or of the lightest, change along with it, so that many settle quickly. */
const ALIKE = 2;

/** Something that is drawn in every frame, and whose work is about proportional to its effort. */
export interface Load {
  effort: number;
  readonly minEffort: number;
  readonly maxEffort: number;
  /** The milliseconds that it takes of a frame, once that is known. */
  readonly work?: number;
  /** How much of a frame it is due, beside the others. */
  readonly share: number;
  /** Whether its effort must be left alone. */
  readonly isPinned: boolean;
  /** Whether it has only just begun, so that a change disturbs nobody. */
  readonly isSettling: boolean;
  /** What it shows. An effort that proved too much is remembered for as long as this stays the same. */
  readonly scene?: object;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** A mean in which one stall, such as a compile, hardly counts, and quick frames do not hide regular slow ones. */
export function typical(times: readonly number[]): number {
  const median = [...times].sort((a, b) => a - b)[(times.length - 1) >> 1];
  return times.reduce((sum, time) => sum + Math.min(time, 3 * median), 0) / times.length;
}

function usage({ work = 0, share }: Load): number {
  return work / share;
}

export class Governor {
  private readonly ceilings = new WeakMap<object, { effort: number; until: number }>();

  private wasSlow = false;

  /** `interval` is the recent time between frames. */
  adjust(loads: readonly Load[], interval: number): void {
    const work = loads.reduce((sum, load) => sum + (load.work ?? 0), 0);
    const free = loads.filter((load) => load.work !== undefined && !load.isPinned);
    const isSlow = interval > SLOW_MS && work > LIGHT_WORK_MS;
    // A moment's competition from another program is no reason to restart a scene that has settled.
    const isLasting = this.wasSlow || loads.some((load) => load.isSettling);
    this.wasSlow = isSlow;
    if (isSlow) {
      if (isLasting) this.lowerHeaviest(free, clamp(0.85 * (SLOW_MS / interval), 0.25, 0.7));
    } else if (interval < QUICK_MS || work < LIGHT_WORK_MS / 1.6) {
      this.raiseLightest(free, clamp(16 / work, 1.5, 4));
    }
  }

  private lowerHeaviest(free: readonly Load[], factor: number): void {
    const able = free.filter((load) => load.effort > load.minEffort);
    const most = Math.max(...able.map(usage));
    for (const load of able.filter((each) => ALIKE * usage(each) >= most)) {
      const until = Date.now() + MEMORY_MS[load.isSettling ? 'settling' : 'settled'];
      if (load.scene) this.ceilings.set(load.scene, { effort: 0.7 * load.effort, until });
      load.effort = Math.max(load.effort * factor, load.minEffort);
    }
  }

  private raiseLightest(free: readonly Load[], factor: number): void {
    const able = free.filter((load) => this.ceilingOf(load) > 1.1 * load.effort);
    const least = Math.min(...able.map(usage));
    for (const load of able.filter((each) => usage(each) <= ALIKE * least)) {
      const ceiling = this.ceilingOf(load);
      // What stopped just short of its ceiling would never be worth another step.
      load.effort = 1.1 * factor * load.effort < ceiling ? factor * load.effort : ceiling;
    }
  }

  private ceilingOf({ scene, maxEffort }: Load): number {
    const ceiling = scene && this.ceilings.get(scene);
    return ceiling && Date.now() < ceiling.until ? Math.min(ceiling.effort, maxEffort) : maxEffort;
  }
}
