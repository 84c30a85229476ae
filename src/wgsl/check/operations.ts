// Operators and pure built-ins: folded where every argument is known, and otherwise a `compute` instruction.
import type { Span } from '../../ir/errors.js';
import { PRIMITIVES, type Primitive } from '../../ir/primitives.js';
import { BUILTINS, type BuiltinName, type PlainBuiltin } from '../../ir/signatures.js';
import { partCount, typeName } from '../../ir/types.js';
import { fail, type Blame, type Wording } from '../fault.js';
import { constantAlgebra, fits } from './arithmetic.js';
import { CONST, RUNTIME, type Context, type Operand, type Scalar } from './context.js';
import { convertKnown, latestStage, nodeOf } from './operands.js';
import { matchOverloads } from './overloads.js';
import { INT, isInteger, kindOf, type Kind, type WgslType } from './types.js';

export function noOverload(name: Wording, args: readonly Operand[], span: Blame): never {
  const types = (): string[] => args.slice(0, 16).map(({ type }) => typeName(type));
  fail(`'${name}' cannot be applied to (${types().join(', ')})`, span);
}

/** Rejects the arguments that WGSL forbids once they are known, even if the others are not. */
function checkDomain(context: Context, name: PlainBuiltin, args: readonly Operand[], span: Blame): void {
  const kind = kindOf(args[0].type) as Kind;
  const forbid = (operands: readonly Operand[], isBad: (a: Scalar, b: Scalar) => boolean, message: Wording): void => {
    const stage = latestStage(operands);
    if (stage === RUNTIME) return;
    const [a, b = a] = operands.map(({ values }) => values!);
    for (let i = 0; i < Math.max(a.length, b.length); i++) {
      if (isBad(a[i % a.length], b[i % b.length])) context.badValue(stage, message, span);
    }
  };
  const overflow = `the result does not fit in '${kind}'`;
  if ((name === '/' || name === '%') && isInteger(kind)) {
    forbid([args[1]], (divisor) => !divisor, 'division by zero');
    if (kind !== 'u32') forbid(args, (a, b) => Number(b) === -1 && !fits(-a, kind), overflow);
  } else if ((name === '<<' || name === '>>') && kind !== INT) {
    forbid([args[1]], (count) => count > 31, 'a shift must be by less than 32 bits');
    if (name === '<<') forbid(args, (a, count) => !fits(Number(a) * 2 ** Number(count), kind), overflow);
  } else if (name === 'clamp') {
    forbid(args.slice(1), (low, high) => low > high, "the low limit of 'clamp' is above its high limit");
  } else if (name === 'smoothstep') {
    forbid(args.slice(0, 2), (low, high) => low === high, "the edges of 'smoothstep' are equal");
  } else if (name === 'pow') {
    forbid(args, (base, exponent) => base < 0 || (!base && !exponent), "'pow' is undefined for these values");
  }
}

export function operate(context: Context, name: PlainBuiltin, operands: readonly Operand[], span: Span): Operand {
  const types = operands.map(({ type }) => type);
  // No result is abstract unless every argument is a const-expression.
  const isConcrete = latestStage(operands) !== CONST;
  const signature = types.some(({ form }) => form === 'matrix')
    ? context.part('matrices').matrixOverload(name, types, isConcrete)
    : matchOverloads(BUILTINS[name], types, isConcrete);
  const { kinds, result } = signature ?? noOverload(name === 'negate' ? '-' : name, operands, span);
  const args = operands.map((operand, i) => convertKnown(context, operand, kinds[i]));
  checkDomain(context, name, args, span);
  return operateAs(context, name, args, result, span);
}

/** `operate`, once the overload is chosen and the arguments are converted for it. */
export function operateAs(
  context: Context,
  name: BuiltinName,
  args: readonly Operand[],
  result: WgslType,
  span: Span,
): Operand {
  const stage = latestStage(args);
  if (stage === RUNTIME) return context.emit({ op: 'compute', operation: name }, args.map(nodeOf), span, result);
  const algebra = constantAlgebra(context, stage, span);
  const types = args.map(({ type }) => type);
  const scalars = args.map(({ type, values }) => values!.map((value) => ({ kind: kindOf(type)!, value })));
  // Plain arithmetic is done here, so that most kernels never load the formulas.
  const results =
    name in PRIMITIVES && types.every(({ form }) => form !== 'matrix')
      ? Array.from({ length: partCount(result) || 1 }, (_, i) =>
          algebra.apply(name as Primitive, ...scalars.map((arg) => arg[i % arg.length])),
        )
      : context.part('expandBuiltin')(algebra, name, scalars, types);
  return { type: result, stage, span, values: results.map(({ value }) => value) };
}
