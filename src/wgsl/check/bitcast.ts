import type { Span } from '../../ir/errors.js';
import { sizeOf } from '../../ir/layout.js';
import { BITCASTS } from '../../ir/primitives.js';
import { partCount, typeName } from '../../ir/types.js';
import { constantAlgebra, fits } from './arithmetic.js';
import type { Context, Operand } from './context.js';
import { concretize, convertKnown } from './operands.js';
import { noOverload } from './operations.js';
import { INT, kindOf, type WgslType } from './types.js';

export function bitcast(context: Context, type: WgslType, args: readonly Operand[], span: Span): Operand {
  const isBits = (candidate: WgslType): boolean =>
    (candidate.form === 'scalar' || candidate.form === 'vector') && candidate.kind !== 'bool';
  const [arg] = args;
  if (args.length !== 1 || !isBits(type) || !isBits(arg.type) || sizeOf(type) !== sizeOf(arg.type)) {
    noOverload(`bitcast<${typeName(type)}>`, args, span);
  }
  const kind = kindOf(type) as keyof typeof BITCASTS;
  if (kind === 'u32' && kindOf(arg.type) === INT) {
    // An abstract integer may stand for the bits of either an i32 or a u32.
    const values = arg.values!.map((value) => (fits(value, 'i32') ? BigInt(Number(value) >>> 0) : value));
    return convertKnown(context, { ...arg, values, span }, kind);
  }
  const source = concretize(context, arg);
  const { stage, values } = source;
  const from = kindOf(source.type)!;
  if (from === kind) return { ...source, span };
  if (!values) return context.emit({ op: 'compute', operation: 'bitcast' }, [source.node!], span, type);
  const algebra = constantAlgebra(context, stage, span);
  if (partCount(type) !== partCount(source.type)) {
    return {
      type,
      stage,
      span,
      values: context.part('rarities').bitcastHalves(algebra, values as number[], from, kind),
    };
  }
  return {
    type,
    stage,
    span,
    values: values.map((value) => algebra.apply(BITCASTS[kind], { kind: from, value }).value),
  };
}
