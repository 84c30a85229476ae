// `modf`, `frexp` and `ldexp`, whose overloads the notation of signatures.ts cannot express.
import type { Span } from '../../ir/errors.js';
import { layOutStruct } from '../../ir/layout.js';
import type { FloatPartBuiltin } from '../../ir/signatures.js';
import { CONST, type Context, type Operand } from './context.js';
import { convertKnown, latestStage } from './operands.js';
import { noOverload, operateAs } from './operations.js';
import { chooseKind } from './overloads.js';
import { converts, FLOAT, INT, kindOf, withKind, type Kind, type ResultStruct, type WgslType } from './types.js';

/** There are a few dozen at most, and each must be one object. */
const resultStructs = /* @__PURE__ */ new Map<string, ResultStruct>();

function exponentKind(kind: Kind): Kind {
  return kind === FLOAT ? INT : 'i32';
}

/** What `modf` or `frexp` gives for an argument of this shape and kind. */
function resultStruct(builtin: string, shape: WgslType, kind: Kind): ResultStruct {
  const name = `__${builtin}_result_${shape.form === 'vector' ? `vec${shape.size}_` : ''}${kind}`;
  if (!resultStructs.has(name)) {
    const type = withKind(shape, kind);
    const second =
      builtin === 'modf' ? { name: 'whole', type } : { name: 'exp', type: withKind(shape, exponentKind(kind)) };
    resultStructs.set(name, {
      ...layOutStruct(name, [{ name: 'fract', type }, second]),
      predeclared: true,
      ...(kind === FLOAT && {
        concrete: { f16: resultStruct(builtin, shape, 'f16'), f32: resultStruct(builtin, shape, 'f32') },
      }),
    });
  }
  return resultStructs.get(name)!;
}

export function floatPartCall(
  context: Context,
  name: FloatPartBuiltin,
  operands: readonly Operand[],
  span: Span,
): Operand {
  const mismatch = (): never => noOverload(name, operands, span);
  if (operands.length !== (name === 'ldexp' ? 2 : 1)) mismatch();
  const [{ type }, exponent] = operands;
  if (type.form !== 'scalar' && type.form !== 'vector') mismatch();
  const isConcrete = latestStage(operands) !== CONST || (!!exponent && kindOf(exponent.type) !== INT);
  const kind = chooseKind(kindOf(type), 'f', isConcrete) ?? mismatch();
  if (exponent && !converts(exponent.type, withKind(type, exponentKind(kind)))) mismatch();
  const args = operands.map((operand, i) => convertKnown(context, operand, i ? exponentKind(kind) : kind));
  if (!exponent) return operateAs(context, name, args, resultStruct(name, type, kind), span);
  const most = kind === 'f16' ? 16 : kind === 'f32' ? 128 : 1024;
  if (args[1].values?.some((value) => value > most)) {
    context.badValue(exponent.stage, "the exponent of 'ldexp' is too large", span);
  }
  return operateAs(context, name, args, args[0].type, span);
}
