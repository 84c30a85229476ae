// The expansion of every operator and pure built-in to scalar primitives.
// It is apart from their signatures because a kernel on WebGPU seldom needs it.
import { commonFormula, type Algebra } from './formulas.js';
import { BITCASTS, CONVERSIONS } from './primitives.js';
import { RARE_FORMULAS, type RareBuiltin } from './rare-formulas.js';
import type { BuiltinName } from './signatures.js';
import type { ScalarKind, Type } from './types.js';

export type { BuiltinName } from './signatures.js';
export type Operation = BuiltinName | 'convert' | 'bitcast';

/** Carries out a built-in on the flat scalars of its arguments, and gives the flat scalars of its result. */
export function expandBuiltin<T>(
  algebra: Algebra<T>,
  name: Exclude<Operation, 'convert' | 'bitcast'>,
  args: T[][],
  types: readonly Type<unknown>[],
): T[] {
  return (commonFormula(name) ?? RARE_FORMULAS[name as RareBuiltin])(algebra, args, types);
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
