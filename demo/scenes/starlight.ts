// Draws a system as stars with trails and haze, in layers of additive points, all from the device's own memory.
import type { Buffer, Kernel } from 'downlevel';
import type { NBody } from 'downlevel/nbody';
import { clamp } from '../dom.js';
import type { Stage } from '../stage.js';
import type { Camera } from './camera.js';
import type { Preset } from './galaxy-presets.js';

const SPRITE_FLOATS = 8;
const SPRITE = { stride: 4 * SPRITE_FLOATS, components: 3, blend: 'add' } as const;
const COLOR_OFFSET = 16;
const HAZE_ALPHA = 0.024;
/** Where a trail's sprites wait until its body has been somewhere. */
const OUT_OF_SIGHT = [0, 0, 1e6];

/** A few bodies need long trails to fill the picture, and many need hardly any. */
function trailLength(count: number): number {
  return count < 10 ? 110 : Math.min(Math.round(220 / count ** 0.4), 24);
}

/** The layers of the trails, and one more that holds only the colours of the haze. */
function firstSprites(positions: Float32Array, preset: Preset, layers: number): Float32Array {
  const count = positions.length / 3;
  const sprites = new Float32Array(SPRITE_FLOATS * count * (layers + 1));
  const brightness = clamp(9 / count ** 0.35, 0.3, 1);
  for (let body = 0; body < count; body++) {
    const position = positions.subarray(3 * body, 3 * body + 3);
    const color = preset.colorOf(body, count);
    for (let layer = 0; layer < layers; layer++) {
      const at = SPRITE_FLOATS * (layer * count + body);
      sprites.set(layer === 0 ? position : OUT_OF_SIGHT, at);
      sprites.set(color, at + 4);
      sprites[at + 7] = brightness * (layer === 0 ? 1 : 0.7 * (1 - layer / layers) ** 1.1);
    }
    sprites.set([...color, HAZE_ALPHA], SPRITE_FLOATS * (layers * count + body) + 4);
  }
  return sprites;
}

export class Starlight {
  private readonly layers: number;
  private sprites: Buffer;
  private spare: Buffer;

  constructor(
    private readonly stage: Stage,
    private readonly trails: Kernel,
    private readonly system: NBody,
    private readonly preset: Preset,
    positions: Float32Array,
  ) {
    this.layers = trailLength(system.count);
    const sprites = firstSprites(positions, preset, this.layers);
    this.sprites = stage.engine.buffer(sprites);
    this.spare = stage.engine.buffer(sprites);
  }

  /** Adds the bodies' present positions to the trails. */
  follow(): void {
    const { bodies, count } = this.system;
    this.trails.dispatch({ bodies, before: this.sprites, after: this.spare }, { threads: 2 * count * this.layers });
    [this.sprites, this.spare] = [this.spare, this.sprites];
  }

  draw(camera: Camera): void {
    const { view, density, effort } = this.stage;
    const isFrugal = effort < 1;
    const { count } = this.system;
    const { matrix, pixelsPerUnit } = camera;
    const style = { ...SPRITE, matrix };
    const starSize = Math.max(density * clamp(8 / count ** 0.2, 1, 4), 1.5);

    // Haze has the newest positions and the extra layer's colours. Its brightness and cost hardly depend on the count.
    const haze = { ...style, count, color: this.layers * count * SPRITE.stride + COLOR_OFFSET };
    const hazeSize = pixelsPerUnit * Math.min(4.4 / Math.sqrt(count), 0.22);
    for (const part of isFrugal ? [0.8, 0.4] : [1, 0.7, 0.45, 0.28]) {
      view.points(this.sprites, { ...haze, size: part * hazeSize });
    }
    view.points(this.sprites, { ...style, count: count * this.layers, size: starSize, color: COLOR_OFFSET });
    view.points(this.sprites, { ...style, count, size: 1.7 * starSize, color: COLOR_OFFSET });

    // A core is a stack of discs, the smaller the brighter.
    const rings = isFrugal ? 7 : 16;
    for (const core of this.preset.cores(count)) {
      for (let ring = 0; ring < rings; ring++) {
        const depth = (ring + 0.5) / rings;
        const size = pixelsPerUnit * 0.64 * 0.07 ** depth;
        const color = [...this.preset.colorOf(core, count), (0.23 * 36 ** depth) / rings];
        view.points(this.sprites, { ...style, count: 1, offset: core * SPRITE.stride, size, color });
      }
    }
  }

  destroy(): void {
    this.sprites.destroy();
    this.spare.destroy();
  }
}
