// Buffers and textures whose bytes the host can reach directly.
import type { DeviceBuffer, DeviceTexture, TextureRegion, TextureShape } from '../../core/backend.js';
import type { Triple } from '../../ir/nodes.js';
import { formatInfo } from '../../ir/texture-formats.js';

/** Zeroed memory. A backend may replace the view, so it must be asked for afresh. */
export interface Block {
  readonly bytes: Uint8Array;
  free(): void;
}

export class HostBuffer<Memory extends Block = Block> implements DeviceBuffer {
  constructor(readonly block: Memory) {}

  get bytes(): Uint8Array {
    return this.block.bytes;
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
    this.write((source as HostBuffer).bytes.subarray(sourceOffset, sourceOffset + byteLength), byteOffset);
  }

  destroy(): void {
    this.block.free();
  }
}

/** One mip level. The levels of a texture lie one after another. */
export interface Level {
  readonly size: Triple;
  /** The index of its first texel. */
  readonly first: number;
}

export class HostTexture<Memory extends Block = Block> implements DeviceTexture {
  readonly levels: Level[] = [];
  readonly block: Memory;
  private readonly bytesPerTexel: number;

  constructor(
    readonly shape: TextureShape,
    allocate: (byteLength: number) => Memory,
  ) {
    const [width, height, depth] = shape.size;
    let first = 0;
    for (let level = 0; level < shape.mipLevelCount; level++) {
      const shrink = (length: number): number => Math.max(1, length >> level);
      const size: Triple = [shrink(width), shrink(height), shape.dimension === '3d' ? shrink(depth) : depth];
      this.levels.push({ size, first });
      first += size[0] * size[1] * size[2];
    }
    this.bytesPerTexel = formatInfo(shape.format).bytesPerTexel;
    this.block = allocate(first * this.bytesPerTexel);
  }

  write(bytes: Uint8Array, region: TextureRegion): void {
    this.eachRow(region, (row, at) => row.set(bytes.subarray(at, at + row.length)));
  }

  async read(region: TextureRegion): Promise<Uint8Array> {
    const [width, height, depth] = region.size;
    const bytes = new Uint8Array(width * height * depth * this.bytesPerTexel);
    this.eachRow(region, (row, at) => bytes.set(row, at));
    return bytes;
  }

  destroy(): void {
    this.block.free();
  }

  /** Visits the memory of each row of a region, with the row's offset among the region's packed bytes. */
  private eachRow({ mipLevel, origin, size }: TextureRegion, visit: (row: Uint8Array, at: number) => void): void {
    const level = this.levels[mipLevel];
    const { bytes } = this.block;
    const rowBytes = size[0] * this.bytesPerTexel;
    for (let z = 0; z < size[2]; z++) {
      for (let y = 0; y < size[1]; y++) {
        const texel = level.first + ((origin[2] + z) * level.size[1] + origin[1] + y) * level.size[0] + origin[0];
        const start = texel * this.bytesPerTexel;
        visit(bytes.subarray(start, start + rowBytes), (z * size[1] + y) * rowBytes);
      }
    }
  }
}
