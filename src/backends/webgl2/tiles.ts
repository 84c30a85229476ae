// The short cut for workgroup memory that only caches other data. It is loaded with the first kernel that may have any.
import { dropBarriers } from '../../ir/flat/drop-barriers.js';
import type { Memory } from '../../ir/flat/expr.js';
import { forwardTiles } from '../../ir/flat/forward-tiles.js';
import { simplify } from '../../ir/flat/simplify.js';
import type { FlatKernel } from '../../ir/flat/statements.js';
import { nameOf, type Journal } from './explain.js';

/** Also gives the variables that it removed. */
export function removeTiles(original: FlatKernel): [FlatKernel, Memory[]] {
  const [kernel, forwarded] = forwardTiles(original);
  return [forwarded.length ? dropBarriers(simplify(kernel)) : kernel, forwarded];
}

export function notesOn({ variant }: Journal): string[] {
  return variant.forwarded.map((memory) => `${nameOf(memory)} only caches other data, which is read directly instead.`);
}
