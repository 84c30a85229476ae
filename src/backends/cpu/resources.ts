import type { TextureShape } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { HostBuffer, HostTexture, type Block } from '../host/resources.js';
import { Texels } from './texels.js';

export type { Level } from '../host/resources.js';

/** Keeps every address of a word or channel within a signed 32-bit integer. */
export const MAX_BYTES = 2 ** 30;

function allocate(byteLength: number): Block {
  const refusal = (why: string): Error => new DownlevelError('limit', `cannot allocate ${byteLength} bytes: ${why}`);
  if (byteLength > MAX_BYTES) throw refusal(`the cpu backend's limit is ${MAX_BYTES}`);
  try {
    const block = { bytes: new Uint8Array(byteLength), free: (): void => void (block.bytes = new Uint8Array(0)) };
    return block;
  } catch {
    throw refusal('there is not enough memory');
  }
}

export class CpuBuffer extends HostBuffer {
  constructor(byteLength: number) {
    super(allocate(byteLength));
  }
}

export class CpuTexture extends HostTexture {
  texels = new Texels(this.shape.format, this.block.bytes);

  constructor(shape: TextureShape) {
    super(shape, allocate);
  }

  override destroy(): void {
    super.destroy();
    this.texels = new Texels(this.shape.format, this.block.bytes);
  }
}
