import { offsetOfPart } from './layout.js';
import { partCount, partType, type Type, type ValueKind } from './types.js';

/** A scalar or vector within a larger value. It never crosses a 16-byte boundary. */
export interface Leaf {
  readonly offset: number;
  readonly kind: ValueKind;
  readonly size: number;
}

/** The scalars and vectors that make up a fixed-size type, in the order of its flat scalars. */
export function leavesOf(type: Type, offset = 0): Leaf[] {
  if (type.form === 'scalar' || type.form === 'atomic') return [{ offset, kind: type.kind, size: 1 }];
  if (type.form === 'vector') return [{ offset, kind: type.kind, size: type.size }];
  return Array.from({ length: partCount(type) }, (_, index) =>
    leavesOf(partType(type, index), offset + offsetOfPart(type, index)),
  ).flat();
}
