// Where a bound texture's levels lie in its sheet, for the planner, for shaders and for draws.
import type { TextureBinding } from '../../../core/backend.js';
import type { Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { TextureType } from '../../../ir/types.js';
import type { Uniforms } from '../device/pass.js';
import { ceilLog2, spanOf, type Rect } from '../device/sheet.js';
import type { Level } from './atlas.js';
import type { GlTexture } from './texture.js';

export function isSliced(memory: Memory): boolean {
  return /3d|array/.test((memory.global!.type as TextureType).dimension);
}

function baseLevelOf({ texture, baseMipLevel }: TextureBinding): Level {
  return (texture as GlTexture).atlas.levels[baseMipLevel];
}

/** The values of a memory's extent, and of its `placementLeaves`. */
export function measure(binding: TextureBinding): [extent: number[], placement: number[]] {
  const { x, y, columns, width, height, depth } = baseLevelOf(binding);
  return [
    [width, height, depth, binding.mipLevelCount],
    [x, y, columns],
  ];
}

/** The part of the sheet that holds a box of texels. */
export function rectOf(memory: Memory, binding: TextureBinding, box: readonly Interval[]): Rect {
  const { x, y, columns, width, height } = baseLevelOf(binding);
  const [[left, right], [top, bottom], [front, back]] = box;
  if (!isSliced(memory)) return { x: x + left, y: y + top, width: right - left + 1, height: bottom - top + 1 };
  const slices = spanOf(front, back, columns);
  return {
    x: x + slices.x * width,
    y: y + slices.y * height,
    width: slices.width * width,
    height: slices.height * height,
  };
}

/** For `textureReader`. */
export function textureUniforms(name: string, { texture, baseMipLevel, mipLevelCount }: TextureBinding): Uniforms {
  const { sheet, atlas, shape } = texture as GlTexture;
  const { x, y, width, height, columns } = atlas.levels[baseMipLevel];
  return {
    [`${name}_sheet`]: sheet,
    [`${name}_base`]: [x, y, width, height],
    [`${name}_size`]: [...shape.size, ceilLog2(columns)],
    [`${name}_stack`]: atlas.stack,
    [`${name}_mips`]: [baseMipLevel, mipLevelCount],
  };
}
