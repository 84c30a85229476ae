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
const CORE_RINGS = 18;
const HAZE_BANDS = 6;
/** Where a trail's sprites wait until its body has been somewhere. */
const OUT_OF_SIGHT = [0, 0, 1e6];

/** A few bodies need long trails to fill the picture, and many need hardly any. */
function trailLength(count: number): number {
  return count < 10 ? 110 : Math.round(220 / count ** 0.4);
}

function firstSprites(positions: Float32Array, preset: Preset, layers: number): Float32Array {
  const count = positions.length / 3;
  const sprites = new Float32Array(SPRITE_FLOATS * count * layers);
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
    this.spare = stage.engine.buffer(sprites.byteLength);
  }

  /** Adds the bodies' present positions to the trails. */
  follow(): void {
    const { bodies, count } = this.system;
    this.trails.dispatch({ bodies, before: this.sprites, after: this.spare }, { threads: 2 * count * this.layers });
    [this.sprites, this.spare] = [this.spare, this.sprites];
  }

  draw(camera: Camera): void {
    const { view, density } = this.stage;
    const { count } = this.system;
    const { matrix, pixelsPerUnit } = camera;
    const style = { ...SPRITE, matrix };
    const starSize = Math.max(density * clamp(8 / count ** 0.2, 1, 4), 1.5);

    // Haze keeps about the same brightness and cost whatever the count. It is too faint for the sprites' own colours.
    const bandLength = Math.ceil(count / HAZE_BANDS);
    for (let first = 0; first < count; first += bandLength) {
      const band = { ...style, offset: first * SPRITE.stride, count: Math.min(bandLength, count - first) };
      const tint = this.preset.colorOf(first + (band.count >> 1), count);
      const size = pixelsPerUnit * Math.min(3.2 / Math.sqrt(count), 0.24);
      view.points(this.sprites, { ...band, size, color: [...tint, 0.02] });
      view.points(this.sprites, { ...band, size: 0.55 * size, color: [...tint, 0.035] });
      view.points(this.sprites, { ...band, size: 0.25 * size, color: [...tint, 0.08] });
    }
    view.points(this.sprites, { ...style, count: count * this.layers, size: starSize, color: COLOR_OFFSET });
    view.points(this.sprites, { ...style, count, size: 1.7 * starSize, color: COLOR_OFFSET });

    for (const core of this.preset.cores(count)) {
      const offset = core * SPRITE.stride;
      for (let ring = 0; ring < CORE_RINGS; ring++) {
        const size = pixelsPerUnit * 0.62 * 0.86 ** ring;
        const color = [...this.preset.colorOf(core, count), 0.014 * 1.22 ** ring];
        view.points(this.sprites, { ...style, count: 1, offset, size, color });
      }
    }
  }

  destroy(): void {
    this.sprites.destroy();
    this.spare.destroy();
  }
}
