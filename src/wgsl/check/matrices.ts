// The names of the matrix types, and the overloads that take matrices.
import type { PlainBuiltin } from '../../ir/signatures.js';
import { partCount, scalarType, vectorType } from '../../ir/types.js';
import type { Blame } from '../fault.js';
import type { Name } from '../syntax/tree.js';
import { inferKind } from './constructors.js';
import type { Context, Operand } from './context.js';
import { noOverload } from './operations.js';
import { chooseKind, type Signature } from './overloads.js';
import { elementKind, kindOfSuffix, templateOf } from './type-names.js';
import { commonKind, FLOAT, INT, isFloat, kindOf, sameType, withKind, type Kind, type WgslType } from './types.js';

const MATRIX = /^mat[234]x[234]([fh]?)$/;

function shapeOf(name: string, kind: Kind): WgslType {
  return { form: 'matrix', kind, columns: Number(name[3]), rows: Number(name[5]) };
}

/** The matrix type of this name, if there is one. */
function matrixType(context: Context, node: Name): WgslType | undefined {
  const [name, suffix] = MATRIX.exec(node.name) ?? [];
  if (!name) return undefined;
  if (suffix) templateOf(node, 0);
  return shapeOf(name, suffix ? kindOfSuffix(context, suffix, node.span) : elementKind(context, node, ['f32', 'f16']));
}

/** The type that `matCxR` makes when it has no template list. */
function inferMatrix(name: string, args: readonly Operand[], span: Blame): WgslType {
  const kind = inferKind(name, args, span);
  if (!args.length || (kind !== INT && !isFloat(kind))) noOverload(name, args, span);
  return shapeOf(name, kind === INT ? FLOAT : kind);
}

/** Both are of one kind, and at least one is a matrix. */
function productOf(left: WgslType, right: WgslType, kind: Kind): WgslType | undefined {
  if (left.form === 'scalar') return right;
  if (right.form === 'scalar') return left;
  if (partCount(left) !== (right.form === 'matrix' ? right.rows : partCount(right))) return undefined;
  if (left.form !== 'matrix') return vectorType(kind, partCount(right));
  return right.form === 'matrix' ? { ...left, columns: right.columns } : vectorType(kind, left.rows);
}

function resultOf(name: PlainBuiltin, types: readonly WgslType[], kind: Kind): WgslType | undefined {
  const [left, right] = types;
  if (name === '*') return productOf(left, right, kind);
  if (name === '+' || name === '-') return sameType(left, right) ? left : undefined;
  if (types.length > 1 || left.form !== 'matrix') return undefined;
  if (name === 'transpose') return { ...left, columns: left.rows, rows: left.columns };
  return name === 'determinant' && left.columns === left.rows ? scalarType(kind) : undefined;
}

/** Finds the overload for arguments of which at least one is a matrix. */
function matrixOverload(name: PlainBuiltin, types: readonly WgslType[], isConcrete: boolean): Signature | undefined {
  if (!types.every(({ form }) => form === 'scalar' || form === 'vector' || form === 'matrix')) return undefined;
  const kind = chooseKind(commonKind(types.map((type) => kindOf(type)!)), 'f', isConcrete);
  if (!kind) return undefined;
  const converted = types.map((type) => withKind(type, kind));
  const result = resultOf(name, converted, kind);
  return result && { kinds: types.map(() => kind), result };
}

export const matrices = { inferMatrix, matrixOverload, matrixType };
