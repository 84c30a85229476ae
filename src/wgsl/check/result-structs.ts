import type { StructType } from '../../ir/types.js';
import { FLOAT, INT, kindOf, layOutStruct, withKind, type Kind, type WgslType } from './types.js';

/** There are a few dozen at most, and each must be one object. */
const resultStructs = /* @__PURE__ */ new Map<string, StructType<Kind>>();

/** What `modf` or `frexp` gives for an argument of this type. */
export function resultStruct(builtin: string, type: WgslType): StructType<Kind> {
  const kind = kindOf(type)!;
  const name = `__${builtin}_result_${type.form === 'vector' ? `vec${type.size}_` : ''}${kind}`;
  let struct = resultStructs.get(name);
  if (!struct) {
    const second =
      builtin === 'modf'
        ? { name: 'whole', type }
        : { name: 'exp', type: withKind(type, kind === FLOAT ? INT : 'i32') };
    const first = { name: 'fract', type };
    resultStructs.set(name, (struct = { ...layOutStruct(name, [first, second]), predeclared: true }));
  }
  return struct;
}
