import type { Operation } from '../../../ir/builtins.js';
import type { Span } from '../../../ir/errors.js';
import { roundToHalf } from '../../../ir/halves/rounding.js';
import type { Func, Parameter, Value } from '../../../ir/nodes.js';
import { Builder, constant } from '../../../ir/passes/rewrite.js';
import { partCount, VOID, type ScalarKind, type ScalarType, type VectorType } from '../../../ir/types.js';

/** A function that rounds a scalar or a vector of f32s to halves. */
export function roundingOf(type: ScalarType | VectorType, span: Span): Func {
  const x: Parameter = { op: 'parameter', type, name: 'x' };
  const code = new Builder([], span);
  const rounded = roundToHalf<Value>(
    {
      constant: (value, kind) =>
        constant({ ...type, kind: kind as ScalarKind }, ...Array(partCount(type) || 1).fill(value)),
      apply: (primitive, ...args) =>
        primitive.startsWith('as')
          ? code.compute('bitcast', { ...type, kind: primitive === 'asU32' ? 'u32' : 'f32' }, ...args)
          : code.compute(primitive as Operation, args[0].type, ...args),
    },
    x,
  );
  code.add('return', VOID, [rounded]);
  return { name: 'roundToHalf', parameters: [x], result: type, body: code.block, span };
}
