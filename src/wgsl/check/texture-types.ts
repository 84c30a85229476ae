import { formatInfo, STORAGE_FORMATS, type StorageFormat } from '../../ir/texture-formats.js';
import type { Access, TextureDimension, TextureType } from '../../ir/types.js';
import { IS_WHOLE, unsupported } from '../fault.js';
import type { Expression, Name } from '../syntax/tree.js';
import type { Context } from './context.js';
import { elementKind, enumerant, enumerantName, templateOf } from './type-names.js';

const TEXTURE = /^texture_(storage_)?(1d|2d|2d_array|3d)$/;
const UNSUPPORTED_TYPE = /^texture_((depth_)?(cube(_array)?|multisampled_2d)|depth_2d(_array)?|external)$/;
const OPTIONAL_FORMAT = /^((r|rg|rgba)(8|16)(unorm|snorm|uint|sint)|(r|rg)16float|rgb10a2(uint|unorm)|rg11b10ufloat)$/;
const ACCESS_MODES: readonly Access[] = ['read', 'write', 'read_write'];

function storageTexture(
  context: Context,
  dimension: TextureDimension,
  [formatName, accessName]: readonly Expression[],
): TextureType {
  const access = enumerant(context, accessName, ACCESS_MODES, 'an access mode');
  const name = IS_WHOLE ? enumerantName(context, formatName) : '';
  if (IS_WHOLE && OPTIONAL_FORMAT.test(name) && !STORAGE_FORMATS.includes(name as StorageFormat)) {
    unsupported(`the texel format '${name}'`, formatName.span);
  }
  const format = enumerant(context, formatName, STORAGE_FORMATS, 'a texel format');
  return { form: 'texture', dimension, kind: formatInfo(format).kind, storage: { format, access } };
}

/** The texture type of this name, if there is one. */
export function textureType(context: Context, node: Name): TextureType | undefined {
  if (IS_WHOLE && UNSUPPORTED_TYPE.test(node.name)) unsupported(`'${node.name}'`, node.span);
  const match = TEXTURE.exec(node.name);
  if (!match) return undefined;
  const dimension = match[2] as TextureDimension;
  if (match[1]) return storageTexture(context, dimension, templateOf(node, 2));
  return { form: 'texture', dimension, kind: elementKind(context, node, ['f32', 'i32', 'u32']) };
}
