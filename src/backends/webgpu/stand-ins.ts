// Some devices cannot bind some views of a texture. Such a dispatch uses a copy, which is copied back if it was written.
import type { Bindings, TextureBinding, TextureShape } from '../../core/backend.js';
import { accessOf, type Global, type Triple } from '../../ir/nodes.js';
import { WebGpuTexture, type Context } from './resources.js';

export function sizeOfLevel({ size, dimension }: TextureShape, level: number): Triple {
  const [width, height, depth] = size.map((length) => length >> level || 1);
  return [width, height, dimension === '3d' ? depth : size[2]];
}

function copyLevels(
  { queue }: Context,
  from: TextureBinding,
  to: TextureBinding,
  sizeAt: (level: number) => Triple,
): void {
  for (let level = 0; level < from.mipLevelCount; level++) {
    const [source, target] = [from, to].map(({ texture, baseMipLevel }) => ({
      texture: (texture as WebGpuTexture).handle,
      mipLevel: baseMipLevel + level,
    }));
    queue.commands().copyTextureToTexture(source, target, [...sizeAt(level)]);
  }
}

/** Dispatches with a copy in place of what is bound to each of `affected`. */
export async function withStandIns(
  context: Context,
  bindings: Bindings,
  affected: readonly Global[],
  dispatch: (bindings: Bindings) => void | Promise<void>,
): Promise<void> {
  const replaced = new Map(bindings);
  const copies: WebGpuTexture[] = [];
  const copiesBack: (() => void)[] = [];
  try {
    for (const global of affected) {
      const binding = bindings.get(global) as TextureBinding;
      const { baseMipLevel, mipLevelCount } = binding;
      const { shape } = binding.texture as WebGpuTexture;
      const sizeAt = (level: number): Triple => sizeOfLevel(shape, baseMipLevel + level);
      const isArray = global.type.form === 'texture' && global.type.dimension === '2d_array';
      const texture = new WebGpuTexture(context, { ...shape, size: sizeAt(0), mipLevelCount }, Infinity, isArray);
      const standIn = { ...binding, texture, baseMipLevel: 0 };
      copies.push(texture);
      replaced.set(global, standIn);
      copyLevels(context, binding, standIn, sizeAt);
      if (accessOf(global) !== 'read') copiesBack.push(() => copyLevels(context, standIn, binding, sizeAt));
    }
    await dispatch(replaced);
    for (const copyBack of copiesBack) copyBack();
  } finally {
    for (const copy of copies) copy.destroy();
  }
}
