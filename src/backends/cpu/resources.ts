import type { DeviceBuffer, DeviceTexture, TextureRegion, TextureShape } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Triple } from '../../ir/nodes.js';
import { formatInfo } from '../../ir/texture-formats.js';
import { Texels } from './texels.js';

/** Keeps every address of a word or channel within a signed 32-bit integer. */
export const MAX_BYTES = 2 ** 30;

function allocate(byteLength: number): ArrayBuffer {
  const refusal = (why: string): Error => new DownlevelError('limit', `cannot allocate ${byteLength} bytes: ${why}`);
  if (byteLength > MAX_BYTES) throw refusal(`the cpu backend's limit is ${MAX_BYTES}`);
  try {
    return new ArrayBuffer(byteLength);
  } catch {
    throw refusal('there is not enough memory');
  }
}

export class CpuBuffer implements DeviceBuffer {
  bytes: Uint8Array;

  constructor(byteLength: number) {
    this.bytes = new Uint8Array(allocate(byteLength));
  }

  write(bytes: Uint8Array, byteOffset: number): void {
    this.bytes.set(bytes, byteOffset);
  }

  async read(byteOffset: number, byteLength: number): Promise<Uint8Array> {
    return this.bytes.slice(byteOffset, byteOffset + byteLength);
  }

  clear(byteOffset: number, byteLength: number): void {
    this.bytes.fill(0, byteOffset, byteOffset + byteLength);
  }

  copyFrom(source: DeviceBuffer, sourceOffset: number, byteOffset: number, byteLength: number): void {
    this.write((source as CpuBuffer).bytes.subarray(sourceOffset, sourceOffset + byteLength), byteOffset);
  }

  destroy(): void {
    this.bytes = new Uint8Array(0);
  }
}

/** One mip level. The levels of a texture lie one after another. */
export interface Level {
  readonly size: Triple;
  /** The index of its first texel. */
  readonly first: number;
}

export class CpuTexture implements DeviceTexture {
  readonly levels: Level[] = [];
  texels: Texels;

  constructor(readonly shape: TextureShape) {
    const [width, height, depth] = shape.size;
    let first = 0;
    for (let level = 0; level < shape.mipLevelCount; level++) {
      const shrink = (length: number): number => Math.max(1, length >> level);
      const size: Triple = [shrink(width), shrink(height), shape.dimension === '3d' ? shrink(depth) : depth];
      this.levels.push({ size, first });
      first += size[0] * size[1] * size[2];
    }
    this.texels = new Texels(shape.format, allocate(first * formatInfo(shape.format).bytesPerTexel));
  }

  write(bytes: Uint8Array, region: TextureRegion): void {
    this.eachRow(region, (row, at) => row.set(bytes.subarray(at, at + row.length)));
  }

  async read(region: TextureRegion): Promise<Uint8Array> {
    const [width, height, depth] = region.size;
    const bytes = new Uint8Array(width * height * depth * this.texels.info.bytesPerTexel);
    this.eachRow(region, (row, at) => bytes.set(row, at));
    return bytes;
  }

  destroy(): void {
    this.texels = new Texels(this.shape.format, new ArrayBuffer(0));
  }

  /** Visits the memory of each row of a region, with the row's offset among the region's packed bytes. */
  private eachRow({ mipLevel, origin, size }: TextureRegion, visit: (row: Uint8Array, at: number) => void): void {
    const level = this.levels[mipLevel];
    const { bytes, info } = this.texels;
    const rowBytes = size[0] * info.bytesPerTexel;
    for (let z = 0; z < size[2]; z++) {
      for (let y = 0; y < size[1]; y++) {
        const texel = level.first + ((origin[2] + z) * level.size[1] + origin[1] + y) * level.size[0] + origin[0];
        const start = texel * info.bytesPerTexel;
        visit(bytes.subarray(start, start + rowBytes), (z * size[1] + y) * rowBytes);
      }
    }
  }
}
