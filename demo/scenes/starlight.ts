// Draws a system as stars with trails and haze, in layers of additive points, all from the device's own memory.
import type { Buffer, Kernel } from 'downlevel';
import type { NBody, NBodyState } from 'downlevel/nbody';
import { clamp } from '../shared/numbers.js';
import type { Stage } from '../stage.js';
import type { Camera } from './camera.js';
import { quantiles, type Preset } from './galaxy-presets.js';

const SPRITE = { stride: 32, components: 3, blend: 'add' } as const;
const COLOR_OFFSET = 16;
const CORE_COLOR = [1, 0.88, 0.62];
/** More would only be smaller, and no longer glow. */
const MOST_HAZE = 2048;
/** So many stars fill the picture without being drawn a second time, larger. */
const CROWD = 20_000;

/** The sizes of the layers of haze, and the discs of a core. Each is a draw, which is dear on a software GPU however small. */
const GLOWS = {
  full: { hazes: [1, 0.7, 0.45, 0.28], discs: 16 },
  frugal: { hazes: [0.8, 0.4], discs: 7 },
  coarse: { hazes: [], discs: 3 },
};

/** A few bodies need long trails to fill the picture, and many need none. */
function trailLength(count: number): number {
  return count < 10 ? 110 : clamp(Math.floor(220 / count ** 0.42), 1, 24);
}

/** The palette reaches below and above the first speeds, since bodies are flung out and fall in. */
function speedRange({ velocities }: NBodyState): { slow: number; fast: number } {
  const speedOf = (body: number): number => Math.hypot(...velocities.subarray(3 * body, 3 * body + 3));
  const [slow, fast] = quantiles(velocities.length / 3, speedOf, [0.1, 0.97]);
  return { slow: 0.7 * slow, fast: 1.05 * fast || 1 };
}

export class Starlight {
  private readonly layers: number;
  private readonly hazeCount: number;
  private readonly look: object;
  private sprites: Buffer;
  private spare: Buffer;

  constructor(
    private readonly stage: Stage,
    private readonly kernel: Kernel,
    private readonly system: NBody,
    private readonly preset: Preset,
    start: NBodyState,
  ) {
    const { count } = system;
    // Odd, since a galaxy's stars take its two arms in turn.
    const hazeSpacing = Math.ceil(count / MOST_HAZE) | 1;
    const { centre = [0, 0, 0], scale = 1 } = preset;
    const brightness = Math.min(9 / count ** 0.35, 1);
    this.layers = trailLength(count);
    this.hazeCount = Math.ceil(count / hazeSpacing);
    this.look = { centre, scale, ...speedRange(start), brightness, layers: this.layers, hazeSpacing };
    const byteLength = SPRITE.stride * (count * this.layers + this.hazeCount);
    this.sprites = stage.engine.buffer(byteLength);
    this.spare = stage.engine.buffer(byteLength);
    this.follow();
  }

  /** Adds the bodies' present positions to the trails. */
  follow(): void {
    const { bodies, velocities } = this.system;
    const bindings = { look: this.look, bodies, velocities, before: this.sprites, after: this.spare };
    this.kernel.dispatch(bindings, { threads: this.spare.byteLength / 16 });
    [this.sprites, this.spare] = [this.spare, this.sprites];
  }

  draw(camera: Camera): void {
    const { view, density, effort, isCoarse } = this.stage;
    const { hazes, discs } = GLOWS[isCoarse ? 'coarse' : effort < 1 ? 'frugal' : 'full'];
    const { count } = this.system;
    const { matrix, pixelsPerUnit } = camera;
    const style = { ...SPRITE, matrix };
    const starSize = Math.max(density * clamp(8 / count ** 0.2, 1, 4), 1.5);

    // The haze's brightness and cost hardly depend on the count.
    const offset = this.layers * count * SPRITE.stride;
    const haze = { ...style, count: this.hazeCount, offset, color: offset + COLOR_OFFSET };
    const hazeSize = pixelsPerUnit * Math.min(4.4 / Math.sqrt(this.hazeCount), 0.22);
    for (const part of hazes) {
      view.points(this.sprites, { ...haze, size: part * hazeSize });
    }
    view.points(this.sprites, { ...style, count: count * this.layers, size: starSize, color: COLOR_OFFSET });
    if (count < CROWD) view.points(this.sprites, { ...style, count, size: 1.7 * starSize, color: COLOR_OFFSET });

    if (this.preset.cores) this.drawCores(camera, discs);
  }

  /** A core is a stack of discs, the smaller the brighter. One call draws a disc of every core. */
  private drawCores({ matrix, pixelsPerUnit }: Camera, discs: number): void {
    const { cores } = this.preset;
    const style = { ...SPRITE, matrix, count: cores, stride: SPRITE.stride * Math.ceil(this.system.count / cores) };
    for (let disc = 0; disc < discs; disc++) {
      const depth = (disc + 0.5) / discs;
      const color = [...CORE_COLOR, (0.23 * 36 ** depth) / discs];
      this.stage.view.points(this.sprites, { ...style, size: pixelsPerUnit * 0.64 * 0.07 ** depth, color });
    }
  }

  destroy(): void {
    this.sprites.destroy();
    this.spare.destroy();
  }
}
