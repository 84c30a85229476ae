// Texture filtering by WebGPU's rules, with exact weights.
import type { AddressMode, SamplerState } from '../../core/backend.js';
import type { TextureDimension } from '../../ir/types.js';
import { FILTERED_AXES, GATHER_ORDER } from '../host/filtering.js';
import type { CpuTexture, Level } from './resources.js';
import type { Texels } from './texels.js';

function clamp(value: number, low: number, high: number): number {
  return value > high ? high : value > low ? value : low;
}

function wrap(index: number, length: number, mode: AddressMode): number {
  if (index >= 0 && index < length) return index;
  if (mode === 'clamp-to-edge') return clamp(index, 0, length - 1);
  const period = mode === 'repeat' ? length : 2 * length;
  const phase = ((index % period) + period) % period || 0;
  return phase < length ? phase : period - 1 - phase;
}

/** One sampling instruction. Call `bind`, then for each lane `aim` and either `sample` or `gather`. */
export class Sampling {
  readonly axes: number;
  private texels!: Texels;
  private levels!: readonly Level[];
  private sampler!: SamplerState;
  private modes!: readonly AddressMode[];
  private layer = 0;
  private readonly coords = new Float64Array(3);
  /** For each axis, the lower and upper texel of the footprint, and the weight of the upper. */
  private readonly lower = new Int32Array(3);
  private readonly upper = new Int32Array(3);
  private readonly weights = new Float64Array(3);
  private readonly result = new Float64Array(4);

  constructor(
    dimension: TextureDimension,
    private readonly offset: readonly number[],
  ) {
    this.axes = FILTERED_AXES[dimension];
  }

  bind(texture: CpuTexture, levels: readonly Level[], sampler: SamplerState): void {
    this.texels = texture.texels;
    this.levels = levels;
    this.sampler = sampler;
    this.modes = [sampler.addressModeU, sampler.addressModeV, sampler.addressModeW];
  }

  /** WGSL clamps the layer of a sample. */
  aim(u: number, v: number, w: number, layer: number): void {
    this.coords[0] = u;
    this.coords[1] = v;
    this.coords[2] = w;
    this.layer = clamp(layer, 0, this.levels[0].size[2] - 1);
  }

  sample(level: number): Float64Array {
    const { sampler, levels, result } = this;
    const detail = clamp(level, sampler.lodMinClamp, sampler.lodMaxClamp);
    const linear = (detail > 0 ? sampler.minFilter : sampler.magFilter) === 'linear';
    const place = Math.min(detail, levels.length - 1);
    const finer = sampler.mipmapFilter === 'linear' ? Math.floor(place) : Math.ceil(place + 0.5) - 1;
    const blend = sampler.mipmapFilter === 'linear' ? place - finer : 0;
    result[0] = result[1] = result[2] = result[3] = 0;
    this.accumulate(levels[finer], linear, 1 - blend);
    if (blend) this.accumulate(levels[finer + 1], linear, blend);
    return result;
  }

  gather(channel: number): Float64Array {
    const [level] = this.levels;
    this.findFootprint(level, true);
    for (let k = 0; k < 4; k++) this.result[k] = this.texels.channel(this.texelAt(level, GATHER_ORDER[k]), channel);
    return this.result;
  }

  private findFootprint({ size }: Level, linear: boolean): void {
    for (let axis = 0; axis < this.axes; axis++) {
      const position = this.coords[axis] * size[axis] + this.offset[axis] - (linear ? 0.5 : 0);
      const index = Math.floor(position);
      this.lower[axis] = wrap(index, size[axis], this.modes[axis]);
      this.upper[axis] = wrap(index + 1, size[axis], this.modes[axis]);
      this.weights[axis] = (linear && position - index) || 0;
    }
  }

  /** Each bit of `corner` chooses the upper texel along one axis. */
  private texelAt({ size, first }: Level, corner: number): number {
    const { lower, upper } = this;
    const z = this.axes === 3 ? (corner & 4 ? upper : lower)[2] : this.layer;
    return first + (z * size[1] + (corner & 2 ? upper : lower)[1]) * size[0] + (corner & 1 ? upper : lower)[0];
  }

  private accumulate(level: Level, linear: boolean, share: number): void {
    const { axes, weights, result, texels } = this;
    this.findFootprint(level, linear);
    for (let corner = 0; corner < (linear ? 1 << axes : 1); corner++) {
      let weight = share;
      for (let axis = 0; axis < axes; axis++) weight *= (corner >> axis) & 1 ? weights[axis] : 1 - weights[axis];
      // Skipping keeps an infinite neighbour from turning the result into NaN.
      if (!weight) continue;
      const texel = this.texelAt(level, corner);
      for (let k = 0; k < 4; k++) result[k] += weight * texels.channel(texel, k);
    }
  }
}
