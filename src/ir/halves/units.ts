// Memory that holds halves is addressed more finely than by words.
import { roundUp } from '../layout.js';
import type { Global } from '../nodes.js';
import type { Type } from '../types.js';

/** Without this, structs that each hold the next one twice would take exponential time. */
const structs = /* @__PURE__ */ new WeakMap<Type, boolean>();

/** Whether there is an `f16` in a type at any depth, or in what it points to. */
export function holdsHalves(type: Type): boolean {
  if (type.form === 'pointer') return holdsHalves(type.target);
  if (type.form === 'array') return holdsHalves(type.element);
  if (type.form !== 'struct') return 'kind' in type && type.kind === 'f16';
  if (!structs.has(type))
    structs.set(
      type,
      type.members.some((member) => holdsHalves(member.type)),
    );
  return structs.get(type)!;
}

/** The size in bytes of the least part of a variable that can be written alone. */
export function unitOf({ type }: Global): 2 | 4 {
  return holdsHalves(type) ? 2 : 4;
}

/** The same bytes, or a copy that is padded with zeros. */
export function inWholeWords(bytes: Uint8Array): Uint8Array {
  if (bytes.length % 4 === 0) return bytes;
  const padded = new Uint8Array(roundUp(bytes.length, 4));
  padded.set(bytes);
  return padded;
}
