// Value constructors and conversions.
import type { Span } from '../../ir/errors.js';
import { partCount, partType, typeName, vectorType } from '../../ir/types.js';
import { fail, type Blame, type Wording } from '../fault.js';
import { scalarOf } from './arithmetic.js';
import { checkValueSize, CONST, RUNTIME, type Context, type Operand, type Scalar } from './context.js';
import { convert, convertKnown, latestStage, nodeOf } from './operands.js';
import { noOverload } from './operations.js';
import { checkTypeLimits } from './type-names.js';
import {
  commonKind,
  converts,
  factsOf,
  INT,
  isConstructible,
  kindOf,
  quote,
  sameType,
  withKind,
  type Kind,
  type WgslType,
} from './types.js';

function join(context: Context, type: WgslType, parts: readonly Operand[], span: Span): Operand {
  const stage = latestStage(parts);
  if (stage === RUNTIME) return context.emit({ op: 'construct' }, parts.map(nodeOf), span, type);
  context.spend(factsOf(type).scalars, span);
  const values: Scalar[] = [];
  for (const part of parts) {
    const { scalars } = factsOf(part.type);
    for (let i = 0; i < scalars; i++) values.push(part.values![i] ?? 0);
  }
  return { type, stage, span, values };
}

export function construct(context: Context, type: WgslType, args: readonly Operand[], span: Span): Operand {
  if (!isConstructible(type)) fail(`${quote(type)} has no constructor`, span);
  checkValueSize(type, span);
  const { scalars } = factsOf(type);
  const mismatch = (): never => noOverload(typeName(type), args, span);
  if (type.form === 'array' || type.form === 'struct') {
    if (!args.length) return { type, stage: CONST, span, values: [] };
    if (args.length !== partCount(type))
      fail(`${quote(type)} takes ${partCount(type)} values, not ${args.length}`, span);
    return join(
      context,
      type,
      args.map((arg, i) => convert(context, arg, partType(type, i))),
      span,
    );
  }

  const kind = kindOf(type)!;
  if (!args.length) return { type, stage: CONST, span, values: Array<Scalar>(scalars).fill(scalarOf(0, kind)) };
  const [first] = args;
  if (args.length === 1 && first.type.form === type.form) {
    if (!sameType(withKind(first.type, kind), type)) mismatch();
    if (first.values || kindOf(first.type) === kind) return { ...convertKnown(context, first, kind), span };
    return context.emit({ op: 'compute', operation: 'convert' }, [first.node!], span, type);
  }

  const parts = args.map((arg) => {
    const { form } = arg.type;
    const fitsMatrix =
      form === first.type.form && (form === 'scalar' || (type.form === 'matrix' && partCount(arg.type) === type.rows));
    if ((form !== 'scalar' && form !== 'vector') || (type.form === 'matrix' && !fitsMatrix)) mismatch();
    return converts(arg.type, withKind(arg.type, kind)) ? convertKnown(context, arg, kind) : mismatch();
  });
  const given = parts.reduce((count, part) => count + factsOf(part.type).scalars, 0);
  if (given === 1 && type.form === 'vector') return join(context, type, Array<Operand>(scalars).fill(parts[0]), span);
  return given === scalars ? join(context, type, parts, span) : mismatch();
}

/** The kind that the arguments of a vector's or a matrix's constructor have in common. */
export function inferKind(name: Wording, args: readonly Operand[], span: Blame): Kind {
  const kinds = args.map(({ type }) => kindOf(type) ?? noOverload(name, args, span));
  return (kinds.length ? commonKind(kinds) : INT) ?? noOverload(name, args, span);
}

/** The type that `array`, `vecN` or `matCxR` makes when it has no template list. */
export function inferType(context: Context, name: string, args: readonly Operand[], span: Blame): WgslType {
  if (name.startsWith('mat')) return context.part('matrices').inferMatrix(name, args, span);
  if (name !== 'array') return vectorType(inferKind(name, args, span), Number(name[3]));
  if (!args.length) noOverload(name, args, span);
  const element = args.map(({ type }) => type).reduce((a, b) => (converts(a, b) ? b : a));
  if (!isConstructible(element)) noOverload(name, args, span);
  return checkTypeLimits({ form: 'array', element, count: args.length }, span);
}
