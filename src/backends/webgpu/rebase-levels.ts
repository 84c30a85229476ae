// SwiftShader loads from the wrong level of a view that has several levels and does not start at level 0. So on a
// software renderer, such a dispatch reads a copy of those levels.
import type { Binding, Bindings, TextureBinding } from '../../core/backend.js';
import type { Triple } from '../../ir/nodes.js';
import { WebGpuTexture, type Context } from './resources.js';

function copyLevels(context: Context, { texture, baseMipLevel, mipLevelCount }: TextureBinding): WebGpuTexture {
  const { handle, shape } = texture as WebGpuTexture;
  const [width, height, depth] = shape.size;
  const sizeAt = (level: number): Triple => [
    width >> level || 1,
    height >> level || 1,
    shape.dimension === '3d' ? depth >> level || 1 : depth,
  ];
  const copy = new WebGpuTexture(context, { ...shape, size: sizeAt(baseMipLevel), mipLevelCount }, Infinity);
  for (let mipLevel = 0; mipLevel < mipLevelCount; mipLevel++) {
    const source = { texture: handle, mipLevel: baseMipLevel + mipLevel };
    context.queue
      .commands()
      .copyTextureToTexture(source, { texture: copy.handle, mipLevel }, [...sizeAt(source.mipLevel)]);
  }
  return copy;
}

/** Dispatches with a copy in place of each of `affected`. */
export async function withRebasedLevels(
  context: Context,
  bindings: Bindings,
  affected: readonly Binding[],
  dispatch: (bindings: Bindings) => void | Promise<void>,
): Promise<void> {
  const rebased = new Map(bindings);
  const copies: WebGpuTexture[] = [];
  try {
    for (const [global, binding] of bindings) {
      if (binding.kind !== 'texture' || !affected.includes(binding)) continue;
      const texture = copyLevels(context, binding);
      copies.push(texture);
      rebased.set(global, { ...binding, texture, baseMipLevel: 0 });
    }
    await dispatch(rebased);
  } finally {
    for (const copy of copies) copy.destroy();
  }
}
