// The meaning of operations on halves, for whatever interprets the IR as the front end made it.
import { expandOperation } from '../builtins.js';
import type { Algebra } from '../formulas.js';
import type { Compute } from '../nodes.js';
import { BITCASTS } from '../primitives.js';
import { packHalves, unpackHalves } from '../rare-formulas.js';
import type { ScalarKind, Type } from '../types.js';

export interface HalfAlgebra<T> extends Algebra<T> {
  /** Converts a scalar of any other kind. */
  toHalf(value: T): T;
}

/** Whether a scalar, a vector or a matrix is made of halves. */
function isHalf(type: Type<unknown>): boolean {
  return 'kind' in type && type.kind === 'f16';
}

/** A bitcast between halves and 32-bit scalars. The first of each two halves has the low bits. */
function bitcastHalves<T>(algebra: HalfAlgebra<T>, scalars: T[], to: Type<unknown>): T[] {
  if (isHalf(to)) return scalars.flatMap((word) => unpackHalves(algebra, [[word]], []).map(algebra.toHalf));
  const { kind } = to as { kind: Exclude<ScalarKind, 'bool'> };
  const pairs = [scalars.slice(0, 2), scalars.slice(2)].filter(({ length }) => length);
  return pairs.map((pair) => algebra.apply(BITCASTS[kind], ...packHalves(algebra, [pair], [])));
}

/** `expandOperation`, where the operands or the result may be halves. */
export function expandWithHalves<T>(algebra: HalfAlgebra<T>, node: Compute, args: T[][]): T[] {
  const { operation, type } = node;
  if (operation === 'convert' && isHalf(type)) return args[0].map(algebra.toHalf);
  const changesWidth = operation === 'bitcast' && isHalf(type) !== isHalf(node.args[0].type);
  return changesWidth ? bitcastHalves(algebra, args[0], type) : expandOperation(algebra, node, args);
}
