import { holdsHalves } from '../../../ir/halves/units.js';
import { alignOf, roundUp, sizeOf } from '../../../ir/layout.js';
import type { StructType, Type } from '../../../ir/types.js';

const structs = /* @__PURE__ */ new WeakMap<Type, StructType>();

/** The host sees no such struct, so any layout will do. */
function lowerStruct(struct: StructType): StructType {
  let [end, align] = [0, 4];
  const members = struct.members.map((member) => {
    const type = lowerType(member.type);
    const offset = roundUp(end, alignOf(type));
    [end, align] = [offset + sizeOf(type), Math.max(align, alignOf(type))];
    return { ...member, type, offset };
  });
  return { ...struct, members, align, size: roundUp(end, align) };
}

/** The same type, with an f32 for each half. */
export function lowerType(type: Type): Type {
  if (!holdsHalves(type)) return type;
  if (type.form === 'pointer') return { ...type, target: lowerType(type.target) };
  if (type.form === 'array') return { ...type, element: lowerType(type.element) };
  if (type.form !== 'struct') return { ...type, kind: 'f32' } as Type;
  if (!structs.has(type)) structs.set(type, lowerStruct(type));
  return structs.get(type)!;
}
