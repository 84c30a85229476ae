// Texture filtering by WebGPU's rules, as formulas for one kind of sampler.
import type { AddressMode, SamplerState } from '../../../core/backend.js';
import { times } from '../../../ir/flat/expr.js';
import { FILTERED_AXES, GATHER_ORDER } from '../../host/filtering.js';
import type { Image, MipLevel } from './image.js';
import type { Scalar } from './scalar.js';

/** What code is compiled for. The clamps are inputs, since a page may change them on every frame. */
export type SamplerTraits = Omit<SamplerState, 'lodMinClamp' | 'lodMaxClamp'>;

export interface Aim {
  readonly coords: readonly Scalar[];
  readonly offsets: readonly Scalar[];
  readonly layer: Scalar;
}

/** Along one axis: the lower and upper texel, and the weight of the upper. */
interface Footprint {
  readonly texels: readonly [Scalar, Scalar];
  readonly weight: Scalar;
}

/** In floats, which divide four at a time. */
function wrap(index: Scalar, length: Scalar, mode: AddressMode): Scalar {
  const period = mode === 'repeat' ? length : length.times(2);
  const phase = index.minus(index.over(period).apply('floor').times(period));
  const mirrored = phase.unless(phase.below(length).not(), period.minus(1).minus(phase));
  const wrapped = { 'clamp-to-edge': index, repeat: phase, 'mirror-repeat': mirrored }[mode];
  return wrapped.clamp(0, length.minus(1)).to('i32').as('u32');
}

export class Sampler {
  constructor(
    private readonly image: Image,
    private readonly traits: SamplerTraits,
    private readonly lodClamps: readonly [Scalar, Scalar],
  ) {}

  sample(aim: Aim, level: Scalar): Scalar[] {
    const { image } = this;
    const { magFilter, minFilter, mipmapFilter } = this.traits;
    const detail = level.clamp(...this.lodClamps);
    const linear = detail.like(+(magFilter === 'linear')).unless(detail.above(0), +(minFilter === 'linear'));
    const filter = (mip: Scalar): Scalar[] => this.filter(aim, image.mipLevel(mip.to('i32').as('u32')), linear);
    if (!image.traits.hasMips) return filter(level.like(0));
    const place = detail.apply('min', image.levelCount.minus(1).to('f32'));
    if (mipmapFilter === 'nearest') return filter(place.plus(0.5).apply('ceil').minus(1));
    const finer = place.apply('floor');
    return this.blend(filter(finer), filter(place.apply('ceil')), place.minus(finer));
  }

  gather(aim: Aim, channel: number): Scalar[] {
    const mipLevel = this.image.mipLevel(aim.layer.as('u32').like(0));
    const footprints = this.footprints(aim, mipLevel, aim.coords[0].like(1));
    return GATHER_ORDER.map((corner) => this.corner(aim, mipLevel, footprints, corner)[channel]);
  }

  /** `linear` is 1 or 0. */
  private footprints({ coords, offsets }: Aim, { size }: MipLevel, linear: Scalar): Footprint[] {
    const { addressModeU, addressModeV, addressModeW } = this.traits;
    return [addressModeU, addressModeV, addressModeW]
      .slice(0, FILTERED_AXES[this.image.dimension])
      .map((mode, axis) => {
        const length = size[axis].as('i32').to('f32');
        const position = coords[axis].times(length).plus(offsets[axis].to('f32').minus(linear.times(0.5)));
        const index = position.apply('floor');
        return {
          texels: [wrap(index, length, mode), wrap(index.plus(1), length, mode)],
          weight: index.like(0).unless(linear.above(0), position.minus(index)),
        };
      });
  }

  /** Each bit of `corner` chooses the upper texel along one axis. WGSL clamps the layer. */
  private corner({ layer }: Aim, mipLevel: MipLevel, footprints: readonly Footprint[], corner: number): Scalar[] {
    const { image } = this;
    const zero = mipLevel.first.like(0);
    const slice = image.dimension === '2d_array' ? layer.clamp(0, mipLevel.size[2].as('i32').minus(1)).as('u32') : zero;
    const at = times(3, (axis) => footprints[axis]?.texels[(corner >> axis) & 1] ?? (axis === 2 ? slice : zero));
    return image.read(image.addressOf(mipLevel, at));
  }

  private filter(aim: Aim, mipLevel: MipLevel, linear: Scalar): Scalar[] {
    const footprints = this.footprints(aim, mipLevel, linear);
    const along = (axis: number, corner: number): Scalar[] => {
      if (axis < 0) return this.corner(aim, mipLevel, footprints, corner);
      const { weight } = footprints[axis];
      const lower = along(axis - 1, corner);
      return weight.expr.op === 'constant' && !weight.expr.value
        ? lower
        : this.blend(lower, along(axis - 1, corner | (1 << axis)), weight);
    };
    return along(footprints.length - 1, 0);
  }

  private blend(lower: readonly Scalar[], upper: readonly Scalar[], weight: Scalar): Scalar[] {
    return lower.map((low, i) => {
      if (low.expr === upper[i].expr) return low;
      if (this.image.format.encoding !== 'float') return low.plus(upper[i].minus(low).times(weight));
      // An infinite neighbour with no weight must not turn the result into NaN.
      return low.unless(weight.above(0), low.times(weight.like(1).minus(weight)).plus(upper[i].times(weight)));
    });
  }
}
