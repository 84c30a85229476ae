// Where a pointer into a buffer points, once each pointer sees its variable and each index is in range.
import { offsetOfPart, sizeOf, strideOf } from '../../../ir/layout.js';
import { leavesOf } from '../../../ir/leaves.js';
import type { Value } from '../../../ir/nodes.js';
import { scalarType, type PointerType, type Type, type ValueKind } from '../../../ir/types.js';

/** An index that is not a constant. */
export interface Step {
  readonly index: Value;
  /** In bytes. */
  readonly stride: number;
}

export interface Path {
  readonly root: Value;
  /** In bytes, before the steps. */
  readonly offset: number;
  readonly steps: readonly Step[];
}

export function targetOf({ type }: Value): Type {
  return (type as PointerType).target;
}

export function pathOf(pointer: Value): Path {
  if (pointer.op !== 'access') return { root: pointer, offset: 0, steps: [] };
  const [base, index] = pointer.args;
  const path = pathOf(base);
  const whole = targetOf(base);
  if (index.op === 'constant') return { ...path, offset: path.offset + offsetOfPart(whole, index.values[0] ?? 0) };
  return { ...path, steps: [...path.steps, { index, stride: strideOf(whole) }] };
}

/** Whether the steps move by whole words, so that it is known which half of a word each scalar is in. */
export function keepsAlignment({ steps }: Path): boolean {
  return steps.every(({ stride }) => stride % 4 === 0);
}

/** Scalars that one access can move: a 32-bit one, the two halves of a word, or a lone half. */
export interface Piece {
  readonly offset: number;
  readonly kind: ValueKind;
  readonly count: 1 | 2;
}

/** Covers the flat scalars of what a path leads to, in order. */
export function piecesOf(path: Path, type: Type): Piece[] {
  const pieces: Piece[] = [];
  for (const { offset: start, kind, size } of leavesOf(type, path.offset)) {
    for (let component = 0; component < size; component++) {
      const offset = start + component * sizeOf(scalarType(kind));
      const last = pieces[pieces.length - 1];
      const endsWord = offset % 4 === 2 && last?.offset === offset - 2 && keepsAlignment(path);
      if (endsWord) pieces[pieces.length - 1] = { ...last, count: 2 };
      else pieces.push({ offset, kind, count: 1 });
    }
  }
  return pieces;
}

export function isLoneHalf({ kind, count }: Piece): boolean {
  return kind === 'f16' && count === 1;
}
