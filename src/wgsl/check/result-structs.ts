import type { StructType } from '../../ir/types.js';
import { BOOL, FLOAT, INT, isFloat, kindOf, layOutStruct, withKind, type Kind, type WgslType } from './types.js';

/** There are a few dozen at most, and each must be one object. */
const resultStructs = /* @__PURE__ */ new Map<string, StructType<Kind>>();

/** What `modf`, `frexp` or `atomic_compare_exchange` gives for an argument of this type. */
export function resultStruct(builtin: string, type: WgslType): StructType<Kind> {
  const kind = kindOf(type)!;
  const name = `__${builtin}_result_${type.form === 'vector' ? `vec${type.size}_` : ''}${kind}`;
  let struct = resultStructs.get(name);
  if (!struct) {
    const second =
      builtin === 'modf'
        ? { name: 'whole', type }
        : builtin === 'frexp'
          ? { name: 'exp', type: withKind(type, kind === FLOAT ? INT : 'i32') }
          : { name: 'exchanged', type: BOOL };
    const first = { name: isFloat(kind) ? 'fract' : 'old_value', type };
    resultStructs.set(name, (struct = { ...layOutStruct(name, [first, second]), predeclared: true }));
  }
  return struct;
}
