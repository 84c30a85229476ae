// Facts about texture filtering.
import type { TextureDimension } from '../../ir/types.js';

/** How many axes are filtered. An array's layers are not. */
export const FILTERED_AXES: Record<TextureDimension, number> = { '1d': 1, '2d': 2, '2d_array': 2, '3d': 3 };

/** The corners that `textureGather` gives, with x in bit 0 and y in bit 1. */
export const GATHER_ORDER = [2, 3, 1, 0];
