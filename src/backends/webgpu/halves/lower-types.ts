import { holdsHalves } from '../../../ir/halves/units.js';
import { layOutStruct } from '../../../ir/layout.js';
import type { StructType, Type } from '../../../ir/types.js';

const structs = /* @__PURE__ */ new WeakMap<Type, StructType>();

/** The same type, with an f32 for each half. */
export function lowerType(type: Type): Type {
  if (!holdsHalves(type)) return type;
  if (type.form === 'pointer') return { ...type, target: lowerType(type.target) };
  if (type.form === 'array') return { ...type, element: lowerType(type.element) };
  if (type.form !== 'struct') return { ...type, kind: 'f32' } as Type;
  if (!structs.has(type)) {
    // The host sees no such struct, so any layout will do.
    const members = type.members.map((member) => ({ name: member.name, type: lowerType(member.type) }));
    structs.set(type, { ...type, ...layOutStruct(type.name, members) });
  }
  return structs.get(type)!;
}
