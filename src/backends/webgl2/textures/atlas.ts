// Where the levels and slices of a texture lie in its one sheet.
//
// The slices of each level form a grid with the same number of columns. Level 0 is at the origin. The later levels
// are stacked in a column to its right or in a row below it, at places that a shader finds without a table.
import type { TextureShape } from '../../../core/backend.js';
import { times } from '../../../ir/flat/expr.js';
import { ceilLog2 } from '../device/sheet.js';

/** Slice `s` is at `(x + (s % columns) * width, y + floor(s / columns) * height)`. `columns` is a power of two. */
export interface Level {
  readonly x: number;
  readonly y: number;
  readonly columns: number;
  readonly width: number;
  readonly height: number;
  /** The count of slices: layers, or the depth of this level. */
  readonly depth: number;
}

export interface Atlas {
  readonly width: number;
  readonly height: number;
  readonly levels: readonly Level[];
  /** The x and y of level 1, then the slices that a level spans along the axis of the stack, with 0 for the other. */
  readonly stack: readonly number[];
}

function arrange({ size, dimension, mipLevelCount }: TextureShape, columns: number, below: boolean): Atlas {
  const [width, height, depth] = size;
  const rows = Math.ceil(depth / columns);
  const stack = below ? [0, rows * height, columns, 0] : [columns * width, 0, 0, rows];
  const levels = times(mipLevelCount, (mip): Level => {
    // Each step is at least the extent of the level before, even once that has stopped at one texel.
    const place = (axis: number): number =>
      mip && stack[axis] + stack[axis + 2] * (size[axis] - (size[axis] >> (mip - 1)) + mip - 1);
    const extent = (axis: number): number => Math.max(1, size[axis] >> mip);
    const slices = dimension === '3d' ? extent(2) : depth;
    return { x: place(0), y: place(1), columns, width: extent(0), height: extent(1), depth: slices };
  });
  return {
    width: Math.max(...levels.map((level) => level.x + Math.min(columns, level.depth) * level.width)),
    height: Math.max(...levels.map((level) => level.y + Math.ceil(level.depth / columns) * level.height)),
    levels,
    stack,
  };
}

/** The arrangement whose longer side is shortest. */
export function atlasFor(shape: TextureShape): Atlas {
  const longerSide = (atlas: Atlas): number => Math.max(atlas.width, atlas.height);
  const choices = times(2 * ceilLog2(shape.size[2]) + 2, (i) => arrange(shape, 1 << (i >> 1), i % 2 === 1));
  return choices.reduce((best, atlas) => (longerSide(atlas) < longerSide(best) ? atlas : best));
}
