// What compatibility mode, which is WebGPU on OpenGL ES, cannot do with textures. It loads only for such a device.
import type { Bindings } from '../../core/backend.js';
import { textureArgument, type Global, type Program } from '../../ir/nodes.js';
import { constant, replaceGlobals, rewriteProgram } from '../../ir/passes/rewrite.js';
import type { StorageFormat } from '../../ir/texture-formats.js';
import { scalarType, vectorType, type TextureType } from '../../ir/types.js';
import type { Disguise } from './formats.js';
import { ORIGIN, volumeOf } from './grid.js';
import type { WebGpuTexture } from './resources.js';
import { sizeOfLevel } from './stand-ins.js';

const FLOAT_ONE = 0x3f800000;

function widened(format: StorageFormat): StorageFormat {
  return format.replace('rg32', 'rgba32') as StorageFormat;
}

/** Nothing can store to two channels, so such a texture has four, with the 0 and 1 that a load of the others gives. */
export function disguiseOf(format: StorageFormat): Disguise | undefined {
  if (widened(format) === format) return undefined;
  const one = format === 'rg32float' ? FLOAT_ONE : 1;
  return {
    format: widened(format),
    start(texture, shape) {
      for (let mipLevel = 0; mipLevel < shape.mipLevelCount; mipLevel++) {
        const size = sizeOfLevel(shape, mipLevel);
        texture.write(new Uint8Array(8 * volumeOf(size)), { mipLevel, origin: ORIGIN, size });
      }
    },
    toDevice(bytes) {
      const words = new Uint32Array(bytes.slice().buffer);
      const wide = new Uint32Array(2 * words.length);
      for (let at = 0; at < words.length; at += 2) {
        wide[2 * at] = words[at];
        wide[2 * at + 1] = words[at + 1];
        wide[2 * at + 3] = one;
      }
      return new Uint8Array(wide.buffer);
    },
    fromDevice: (bytes) => new Uint8Array(new Uint32Array(bytes.buffer).filter((_, at) => at % 4 < 2).buffer),
  };
}

/** Makes a kernel keep such a texture as `disguiseOf` says. */
export function rewrite(program: Program): { program: Program } {
  const padded = rewriteProgram(program, (node, code) => {
    if (node.op !== 'texture' || node.operation !== 'Store') return;
    const { kind, storage } = textureArgument(node, 'texture')!.type as TextureType;
    if (widened(storage!.format) === storage!.format) return;
    const value = textureArgument(node, 'value')!;
    const kept = code.add('swizzle', vectorType(kind, 2), [value], { components: [0, 1] });
    const texel = code.add('construct', value.type, [kept, constant(scalarType(kind)), constant(scalarType(kind), 1)]);
    return code.keep({ ...node, args: [...node.args.slice(0, -1), texel] });
  });
  const widen = (global: Global): Global => {
    const { type } = global;
    if (type.form !== 'texture' || !type.storage) return global;
    return { ...global, type: { ...type, storage: { ...type.storage, format: widened(type.storage.format) } } };
  };
  return { program: replaceGlobals(padded, widen) };
}

/** A texture is bound either as an array or not, for life, and a dispatch may see only one view of it. */
export function cannotBind(global: Global, bindings: Bindings): boolean {
  const binding = bindings.get(global)!;
  if (binding.kind !== 'texture') return false;
  const { texture, baseMipLevel, mipLevelCount } = binding;
  if (((global.type as TextureType).dimension === '2d_array') !== (texture as WebGpuTexture).isArray) return true;
  const first = [...bindings.values()].find((other) => other.kind === 'texture' && other.texture === texture);
  return first?.kind === 'texture' && (first.baseMipLevel !== baseMipLevel || first.mipLevelCount !== mipLevelCount);
}
