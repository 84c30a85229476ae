// The public face of buffers, textures and samplers. docs/api.md has the details.
import type { StorageFormat } from '../../ir/texture-formats.js';
import type { ImageSource, SamplerState } from '../backend.js';

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

/** A typed array's class, such as `Float32Array`. */
export interface ArrayType<Data extends TypedArray = TypedArray> {
  new (length: number): Data;
  readonly BYTES_PER_ELEMENT: number;
}

export type Bytes = ArrayBufferView | ArrayBufferLike;

export interface ReadOptions<Data extends TypedArray = TypedArray> {
  /** An array to fill from its start. The read resolves to this same array. */
  into?: Data;
  /** The type of the array to make. */
  as?: ArrayType<Data>;
}

export interface ByteRange {
  /** A multiple of 4. The default is 0. */
  byteOffset?: number;
  /** A multiple of 4, unless the range ends where the buffer does. The default is the rest of the buffer. */
  byteLength?: number;
}

export interface CopyOptions {
  /** Where the bytes start in the source. */
  sourceOffset?: number;
  /** Where they go in the destination. */
  byteOffset?: number;
  /** The default is the rest of the source. */
  byteLength?: number;
}

/** A part of a buffer, to bind or to give as `indirect`. */
export interface BufferRange {
  readonly buffer: Buffer;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/** Bytes on the device. `Data` is the type of array that `read` gives by default. */
export interface Buffer<Data extends TypedArray = TypedArray> {
  readonly byteLength: number;
  write(data: Bytes, byteOffset?: number): void;
  /** Gives the data as of this call. */
  read<Result extends TypedArray = Data>(options?: ByteRange & ReadOptions<Result>): Promise<NoInfer<Result>>;
  /** Sets bytes to zero, on the device. */
  clear(byteOffset?: number, byteLength?: number): void;
  /** Copies from another buffer, on the device. */
  copyFrom(source: Buffer, options?: CopyOptions): void;
  /** To be bound, a range must start at a multiple of 256 bytes. */
  range(byteOffset: number, byteLength?: number): BufferRange;
  /** Work and reads that are already queued still finish. */
  destroy(): void;
}

export type TextureFormat = StorageFormat;
export type TextureDimension = '1d' | '2d' | '3d';
export type TextureSource = ImageSource | ImageData;

/** The type of array that holds a format's texels. Halves are `Uint16Array` bits. */
export type TexelArray<Format extends TextureFormat> = Format extends `${string}32float`
  ? Float32Array
  : Format extends `${string}32uint`
    ? Uint32Array
    : Format extends `${string}32sint`
      ? Int32Array
      : Format extends `${string}16sint`
        ? Int16Array
        : Format extends `${string}16${string}`
          ? Uint16Array
          : Format extends `${string}8s${string}`
            ? Int8Array
            : Uint8Array;

export interface TextureDescriptor<Format extends TextureFormat = TextureFormat> {
  width: number;
  height?: number;
  /** The depth of a 3D texture, or the layer count of a 2D one. */
  depthOrArrayLayers?: number;
  dimension?: TextureDimension;
  mipLevelCount?: number;
  format: Format;
  /** The whole of the first mip level: rows top first, tightly packed, layer after layer. */
  data?: Bytes | TextureSource;
}

/** A texture that takes its size and first contents from a picture. */
export interface ImageTextureDescriptor extends Partial<Omit<TextureDescriptor<'rgba8unorm'>, 'data'>> {
  source: TextureSource;
}

/** A box of texels. By default it starts at the origin of the first mip level and reaches that level's far corner. */
export interface TextureRegion {
  x?: number;
  y?: number;
  /** The first slice or layer. */
  z?: number;
  width?: number;
  height?: number;
  /** How many slices or layers. */
  depth?: number;
  mipLevel?: number;
}

export interface TextureViewDescriptor {
  baseMipLevel?: number;
  /** The default is the rest of the levels. */
  mipLevelCount?: number;
}

/** Some of a texture's mip levels, to bind. */
export interface TextureView {
  readonly texture: Texture;
  readonly baseMipLevel: number;
  readonly mipLevelCount: number;
}

export interface Texture<Format extends TextureFormat = TextureFormat> {
  readonly width: number;
  readonly height: number;
  readonly depthOrArrayLayers: number;
  readonly dimension: TextureDimension;
  readonly mipLevelCount: number;
  readonly format: Format;
  /** Fills a region exactly. A picture is captured as it is at the call. */
  write(data: Bytes | TextureSource, region?: TextureRegion): void;
  /** Writes a run of texels, counting bytes through the tightly packed first level. */
  write(data: Bytes, byteOffset: number): void;
  /** Gives the texels as of this call: rows top first, tightly packed. */
  read<Result extends TypedArray = TexelArray<Format>>(
    options?: TextureRegion & ReadOptions<Result>,
  ): Promise<NoInfer<Result>>;
  view(descriptor?: TextureViewDescriptor): TextureView;
  /** Work and reads that are already queued still finish. */
  destroy(): void;
}

/** As in WebGPU, with the same defaults. */
export type SamplerDescriptor = Partial<SamplerState>;

/** It holds nothing that needs to be destroyed. */
export type Sampler = SamplerState;
