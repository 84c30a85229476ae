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
const CORE_RINGS = 16;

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
      sprites.set(position, at);
      sprites.set(color, at + 4);
      sprites[at + 7] = brightness * (layer === 0 ? 1 : 0.7 * (1 - layer / layers) ** 1.3);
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
    const starSize = Math.max(density * clamp(7 / count ** 0.2, 1, 4), 1.5);

    // Haze keeps about the same brightness and cost whatever the count.
    const hazeSize = pixelsPerUnit * Math.min(1.9 / Math.sqrt(count), 0.12);
    view.points(this.sprites, { ...style, count, size: hazeSize, color: [0.4, 0.25, 1, 0.035] });
    view.points(this.sprites, { ...style, count: count * this.layers, size: starSize, color: COLOR_OFFSET });
    view.points(this.sprites, { ...style, count, size: 1.7 * starSize, color: COLOR_OFFSET });

    for (const core of this.preset.cores(count)) {
      const offset = core * SPRITE.stride;
      for (let ring = 0; ring < CORE_RINGS; ring++) {
        const size = pixelsPerUnit * 0.45 * 0.84 ** ring;
        const color = [...this.preset.colorOf(core, count), 0.012 * 1.3 ** ring];
        view.points(this.sprites, { ...style, count: 1, offset, size, color });
      }
    }
  }

  destroy(): void {
    this.sprites.destroy();
    this.spare.destroy();
  }
}
