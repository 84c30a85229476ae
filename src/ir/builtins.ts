// The expansion of every operator and pure built-in to scalar primitives.
// It is apart from their signatures because a kernel on WebGPU seldom needs it.
import * as formula from './formulas.js';
import type { Algebra, Formula } from './formulas.js';
import { BITCASTS, CONVERSIONS, type Primitive } from './primitives.js';
import type { BuiltinName } from './signatures.js';
import type { ScalarKind, Type } from './types.js';

export { BUILTINS, type BuiltinName } from './signatures.js';
export type Operation = BuiltinName | 'convert' | 'bitcast' | 'mediump';

/** A built-in that is not here has the name of a primitive, which is applied to each component. */
const FORMULAS: Record<Exclude<BuiltinName, Primitive> | '*', Formula> & Partial<Record<Operation, Formula>> = {
  '*': formula.multiply,
  all: formula.reduce('&'),
  any: formula.reduce('|'),
  clamp: formula.clamp,
  countTrailingZeros: formula.countTrailingZeros,
  cross: formula.cross,
  degrees: formula.scale(180 / Math.PI),
  determinant: formula.determinant,
  distance: formula.distance,
  dot: formula.dot,
  dot4I8Packed: formula.dotPacked('i32'),
  dot4U8Packed: formula.dotPacked('u32'),
  extractBits: formula.extractBits,
  faceForward: formula.faceForward,
  firstLeadingBit: formula.firstLeadingBit,
  firstTrailingBit: formula.firstTrailingBit,
  fma: formula.fma,
  fract: formula.fract,
  frexp: formula.frexp,
  insertBits: formula.insertBits,
  length: formula.length,
  mix: formula.mix,
  modf: formula.modf,
  normalize: formula.normalize,
  pack2x16float: formula.packHalves,
  pack2x16snorm: formula.packNormalised('i32'),
  pack2x16unorm: formula.packNormalised('u32'),
  pack4x8snorm: formula.packNormalised('i32'),
  pack4x8unorm: formula.packNormalised('u32'),
  pack4xI8: formula.packBytes(),
  pack4xI8Clamp: formula.packBytes([-128, 127]),
  pack4xU8: formula.packBytes(),
  pack4xU8Clamp: formula.packBytes([0, 255]),
  quantizeToF16: formula.quantizeToF16,
  radians: formula.scale(Math.PI / 180),
  reflect: formula.reflect,
  refract: formula.refract,
  saturate: formula.saturate,
  smoothstep: formula.smoothstep,
  step: formula.step,
  transpose: formula.transpose,
  unpack2x16float: formula.unpackHalves,
  unpack2x16snorm: formula.unpackNormalised('i32', 2),
  unpack2x16unorm: formula.unpackNormalised('u32', 2),
  unpack4x8snorm: formula.unpackNormalised('i32', 4),
  unpack4x8unorm: formula.unpackNormalised('u32', 4),
  unpack4xI8: formula.unpackBytes('i32'),
  unpack4xU8: formula.unpackBytes('u32'),
};

/** Carries out a built-in on the flat scalars of its arguments, and gives the flat scalars of its result. */
export function expandBuiltin<T>(
  algebra: Algebra<T>,
  name: Exclude<Operation, 'convert' | 'bitcast'>,
  args: T[][],
  types: readonly Type<unknown>[],
): T[] {
  return (FORMULAS[name] ?? formula.componentwise(name as Primitive))(algebra, args, types);
}

/** `expandBuiltin` for a `compute` instruction, which may also be a conversion or a bitcast. */
export function expandOperation<T>(
  algebra: Algebra<T>,
  node: { readonly operation: Operation; readonly type: Type; readonly args: readonly { readonly type: Type }[] },
  args: T[][],
): T[] {
  const { operation } = node;
  const types = node.args.map(({ type }) => type);
  if (operation !== 'convert' && operation !== 'bitcast') return expandBuiltin(algebra, operation, args, types);
  const { kind } = node.type as { kind: Exclude<ScalarKind, 'bool'> };
  return args[0].map((x) => algebra.apply((operation === 'convert' ? CONVERSIONS : BITCASTS)[kind], x));
}
