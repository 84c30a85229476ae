// Value constructors and conversions.
import type { Span } from '../../ir/errors.js';
import { partCount, partType, typeName } from '../../ir/types.js';
import { fail, type Blame } from '../fault.js';
import { scalarOf } from './arithmetic.js';
import { checkValueSize, CONST, RUNTIME, type Context, type Operand, type Scalar } from './context.js';
import { convert, convertKnown, latestStage, nodeOf } from './operands.js';
import { noOverload } from './operations.js';
import { checkTypeLimits, shapeOf } from './type-names.js';
import {
  commonKind,
  converts,
  factsOf,
  FLOAT,
  INT,
  isConstructible,
  isFloat,
  kindOf,
  quote,
  sameType,
  withKind,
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

/** The type that `array`, `vecN` or `matCxR` makes when it has no template list. */
export function inferType(name: string, args: readonly Operand[], span: Blame): WgslType {
  if (name === 'array') {
    if (!args.length) noOverload(name, args, span);
    const element = args.map(({ type }) => type).reduce((a, b) => (converts(a, b) ? b : a));
    if (!isConstructible(element)) noOverload(name, args, span);
    return checkTypeLimits({ form: name, element, count: args.length }, span);
  }
  let kind = args.length ? commonKind(args.map(({ type }) => kindOf(type) ?? noOverload(name, args, span))) : INT;
  if (name[0] === 'm') kind = kind === INT && args.length ? FLOAT : isFloat(kind) ? kind : undefined;
  return shapeOf(name, kind ?? noOverload(name, args, span))!;
}
