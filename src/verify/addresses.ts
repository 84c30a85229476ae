// What an address of the interpreter's covers, and how a message names it.
import type { TextureShape } from '../core/backend.js';
import { unitOf } from '../ir/halves/units.js';
import { strideOf } from '../ir/layout.js';
import type { Global } from '../ir/nodes.js';
import { formatInfo } from '../ir/texture-formats.js';
import { partCount, partType, type Type } from '../ir/types.js';

/** The interpreter addresses a texture by texels, and all else by words or by their halves. */
export function wordsPerAddress(global: Global): number {
  const { type } = global;
  return (type.form === 'texture' && type.storage ? formatInfo(type.storage.format).bytesPerTexel : unitOf(global)) / 4;
}

export function valuesPerAddress({ type }: Global): number {
  return type.form === 'texture' && type.storage ? formatInfo(type.storage.format).channels : 1;
}

/** Such as `[3].color.x`, for an offset in bytes. */
export function pathWithin(type: Type, offset: number): string {
  const unused = ' (padding)';
  if (type.form === 'scalar' || type.form === 'atomic') return offset ? unused : '';
  if (type.form === 'struct') {
    const member = type.members.filter((candidate) => candidate.offset <= offset).pop() ?? type.members[0];
    return `.${member.name}${pathWithin(member.type, offset - member.offset)}`;
  }
  const index = Math.floor(offset / strideOf(type));
  if (index >= (partCount(type) || Infinity)) return unused;
  const name = type.form === 'vector' ? `.${'xyzw'[index]}` : `[${index}]`;
  return name + pathWithin(partType(type), offset % strideOf(type));
}

export function texelPath({ size: [width, height, depth] }: TextureShape, texel: number): string {
  const place = [texel % width, Math.floor(texel / width) % height, Math.floor(texel / width / height)];
  return `[${place.slice(0, depth > 1 ? 3 : 2).join(', ')}]`;
}
