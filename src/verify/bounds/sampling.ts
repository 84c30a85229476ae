import type { Listener } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Register } from '../../backends/cpu/interpreter/registers.js';
import type { Footprint } from '../../backends/cpu/interpreter/textures.js';
import type { TextureCall } from '../../ir/nodes.js';
import type { FormatInfo } from '../../ir/texture-formats.js';
import { DIVISION, FORMATS } from './accuracy.js';
import { bounded, UNKNOWN } from './register.js';
import { flushingError } from './rules.js';

/** Devices keep 8 bits of a position between two texels, or between two levels. */
const SUBTEXEL = 2 ** -8;
const LEVEL = 3;

/** The bound of a channel as it is read from a texture. */
export function decodingError(value: number, { bits, encoding, kind }: FormatInfo): number {
  if (kind !== 'f32') return 0;
  if (encoding === 'float') return flushingError(value, bits === 16 ? FORMATS.f16 : FORMATS.f32);
  return Number.isInteger(value) ? 0 : DIVISION * FORMATS.f32.ulp * Math.abs(value);
}

/** A filter may work at the precision of the texels. */
function filteringError(value: number, { bits, encoding }: FormatInfo): number {
  if (encoding !== 'float') return encoding === 'unorm' ? 2 / 255 : 2 / 127;
  const { ulp, leastNormal } = bits === 16 ? FORMATS.f16 : FORMATS.f32;
  return (bits === 16 ? 2 : 8) * ulp * Math.abs(value) + leastNormal;
}

/** Bounds a sample by taking it again at each corner of the box in which a device may take it. */
export class Samples implements Listener {
  private readonly reach = new Float64Array(4);
  private readonly nudge = new Float64Array(4);
  private readonly moved = new Float64Array(4);

  constructor(private readonly machine: Machine) {}

  sampled(node: TextureCall, results: readonly Register[], footprint: Footprint): void {
    const { moved } = this;
    const outs = results.map(bounded);
    this.machine.emitEffect([], [], (start, end) => {
      const { info } = footprint.image.bound.texture.texels;
      const { magFilter, minFilter, mipmapFilter } = footprint.sampler.bound;
      const blends = node.operation !== 'Gather' && [magFilter, minFilter, mipmapFilter].includes('linear');
      const values = results.map((result) => result.view(info.kind));
      for (let lane = start; lane < end; lane++) {
        if (this.findReach(footprint, lane)) this.measure(footprint, lane, values);
        else moved.fill(UNKNOWN);
        for (let k = 0; k < 4; k++) {
          const value = values[k][lane];
          // The largest change need not be at a corner.
          const blended = 2 * moved[k] + filteringError(value, info);
          outs[k].overwrite()[lane] = blends ? blended : moved[k] === 0 ? decodingError(value, info) : UNKNOWN;
        }
      }
    });
  }

  /** Gives false where the box is so large that whole texels may lie between its corners. */
  private findReach({ image, coords, level, layer }: Footprint, lane: number): boolean {
    const { reach } = this;
    const { levels } = image.bound;
    const detail = level.floats[lane];
    const { size } = levels[Math.max(0, Math.min(Math.ceil(detail) || 0, levels.length - 1))];
    let isSmall = bounded(layer).boundAt(lane) === 0;
    reach.fill(0);
    for (let axis = 0; axis < coords.length; axis++) {
      const coord = bounded(coords[axis]);
      const error = coord.bounds[lane] + 2 * FORMATS.f32.ulp * Math.abs(coord.floats[lane]);
      reach[axis] = error + SUBTEXEL / size[axis];
      isSmall &&= error * size[axis] < 0.25;
    }
    reach[LEVEL] = bounded(level).bounds[lane] + (Number.isInteger(detail) ? 0 : SUBTEXEL);
    return isSmall && reach[LEVEL] < 0.25;
  }

  private measure({ coords, lookUp }: Footprint, lane: number, values: readonly ArrayLike<number>[]): void {
    const { reach, nudge, moved } = this;
    const axes = coords.length;
    moved.fill(0);
    nudge.fill(0);
    for (let corner = 0; corner < (reach[LEVEL] ? 2 : 1) << axes; corner++) {
      for (let axis = 0; axis < axes; axis++) nudge[axis] = (corner >> axis) & 1 ? reach[axis] : -reach[axis];
      nudge[LEVEL] = corner >> axes ? reach[LEVEL] : -reach[LEVEL];
      const texel = lookUp(lane, nudge);
      for (let k = 0; k < 4; k++) {
        const value = values[k][lane];
        if (texel[k] !== value) moved[k] = Math.max(moved[k], Math.abs(Math.fround(texel[k]) - value));
      }
    }
  }
}
