// Taking values apart and putting them together.
import type { Value } from '../../../ir/nodes.js';
import { constant, U32, type Builder } from '../../../ir/passes/rewrite.js';
import { partCount, partType, type Type } from '../../../ir/types.js';

export function partsOf(code: Builder, value: Value): Value[] {
  return Array.from({ length: partCount(value.type) }, (_, index) =>
    code.add('extract', partType(value.type, index), [value, constant(U32, index)]),
  );
}

export function scalarsOf(code: Builder, value: Value): Value[] {
  return value.type.form === 'scalar' ? [value] : partsOf(code, value).flatMap((part) => scalarsOf(code, part));
}

export function fromScalars(code: Builder, type: Type, scalars: readonly Value[]): Value {
  let next = 0;
  function build(part: Type): Value {
    if (part.form === 'scalar') return scalars[next++];
    const parts = Array.from({ length: partCount(part) }, (_, index) => build(partType(part, index)));
    return code.add('construct', part, parts);
  }
  return build(type);
}

/** The same bits as another type. */
export function reinterpret(code: Builder, value: Value, type: Type): Value {
  const isSame = 'kind' in type && 'kind' in value.type && type.kind === value.type.kind;
  return isSame ? value : code.compute('bitcast', type, value);
}
