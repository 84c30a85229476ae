// What a shader is told about its dispatch, in the uniform `grid`: three rows of four words.
//
//   grid[0].xyz  invocations along each axis
//   grid[1].xyz  workgroups along each axis; w is 0
//   grid[2].xyz  the first workgroup of this slice; w is the dispatch's place in the ledger
import type { BytesBinding } from '../../core/backend.js';
import type { Triple } from '../../ir/nodes.js';

/** No variable in a source can have these names. */
export const GRID_NAME = '#grid';
export const LEDGER_NAME = '#ledger';

export const ORIGIN: Triple = [0, 0, 0];

/** The size of a dispatch. For an indirect one it is all zeros, and the device fills the uniform in. */
export interface Grid {
  readonly threads: Triple;
  readonly groups: Triple;
  /** For the whole dispatch, outside the ledger. */
  readonly uniform: BytesBinding;
}

export function gridUniform(threads: Triple, groups: Triple, origin = ORIGIN, place = 0): BytesBinding {
  return { kind: 'bytes', bytes: new Uint8Array(Uint32Array.of(...threads, 0, ...groups, 0, ...origin, place).buffer) };
}

export function gridOf(threads: Triple, [x, y, z]: Triple): Grid {
  const groups = [Math.ceil(threads[0] / x), Math.ceil(threads[1] / y), Math.ceil(threads[2] / z)] as const;
  return { threads, groups, uniform: gridUniform(threads, groups) };
}

export function volumeOf([x, y, z]: Triple): number {
  return x * y * z;
}
