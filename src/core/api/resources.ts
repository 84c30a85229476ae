// The public face of buffers, textures and samplers. docs/api.md has the details.
import type { StorageFormat } from '../../ir/texture-formats.js';
import type { ImageSource, SamplerState } from '../backend.js';

/** An array that a buffer or a texture can be read into. */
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
  /** Makes a zeroed array. */
  new (length: number): Data;
  /** The size of one element. */
  readonly BYTES_PER_ELEMENT: number;
}

/** A typed array, a `DataView` or an `ArrayBuffer`. */
export type Bytes = ArrayBufferView | ArrayBufferLike;

/** Which array a read gives. */
export interface ReadOptions<Data extends TypedArray = TypedArray> {
  /** An array to fill from its start. The read resolves to this same array. */
  into?: Data;
  /** The class of the array to make. */
  as?: ArrayType<Data>;
}

/** Which bytes a read gives. */
export interface ByteRange {
  /** A multiple of 4. The default is 0. */
  byteOffset?: number;
  /** A multiple of 4, unless the range ends where the buffer does. The default is the rest of the buffer. */
  byteLength?: number;
}

/** Which bytes `copyFrom` copies, and where to. */
export interface CopyOptions {
  /** Where the bytes start in the source. The default is 0. */
  sourceOffset?: number;
  /** Where they go in the destination. The default is 0. */
  byteOffset?: number;
  /** The default is the rest of the source. */
  byteLength?: number;
}

/** A part of a buffer, to bind or to give as `indirect`. */
export interface BufferRange {
  /** The whole buffer. */
  readonly buffer: Buffer;
  /** Where the part starts. */
  readonly byteOffset: number;
  /** Its length, which is the kernel's bounds. */
  readonly byteLength: number;
}

/** Bytes on the device. `Data` is the type of array that `read` gives by default. */
export interface Buffer<Data extends TypedArray = TypedArray> {
  /** Its length, which never changes. */
  readonly byteLength: number;
  /** Replaces bytes. `data` is captured at the call. */
  write(data: Bytes, byteOffset?: number): void;
  /**
   * Gives the data as of this call, in an array of the class `as`, else of the class that the buffer was made from,
   * else in a `Uint8Array`.
   */
  read<Result extends TypedArray = Data>(options?: ByteRange & ReadOptions<Result>): Promise<NoInfer<Result>>;
  /** Sets bytes to zero, on the device: by default, all of them. */
  clear(byteOffset?: number, byteLength?: number): void;
  /** Copies from another buffer, on the device. */
  copyFrom(source: Buffer, options?: CopyOptions): void;
  /** Names a part of the buffer. To be bound, it must start at a multiple of 256 bytes. */
  range(byteOffset: number, byteLength?: number): BufferRange;
  /** Releases its memory. Work and reads that are already queued still finish. */
  destroy(): void;
}

/** WGSL's core storage formats, by WebGPU's names. */
export type TextureFormat = StorageFormat;
/** An array of layers is `'2d'`. */
export type TextureDimension = '1d' | '2d' | '3d';
/** A picture that a texture can be made from or written with. */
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

/** What `engine.texture` takes. */
export interface TextureDescriptor<Format extends TextureFormat = TextureFormat> {
  /** In texels. */
  width: number;
  /** In texels. The default is 1. */
  height?: number;
  /** The depth of a 3D texture, or the layer count of a 2D one. The default is 1. */
  depthOrArrayLayers?: number;
  /** The default is `'2d'`. */
  dimension?: TextureDimension;
  /** The default is 1. Later levels start as zeros: write them, or compute them with a kernel. */
  mipLevelCount?: number;
  /** It sets the class of array that is read and written. */
  format: Format;
  /** The whole of the first mip level: rows top first, tightly packed, layer after layer. */
  data?: Bytes | TextureSource;
}

/** A texture that takes its size and first contents from a picture. */
export interface ImageTextureDescriptor extends Partial<Omit<TextureDescriptor<'rgba8unorm'>, 'data'>> {
  /** The picture, which must have loaded. */
  source: TextureSource;
}

/** A box of texels. By default it starts at the origin of the first mip level and reaches that level's far corner. */
export interface TextureRegion {
  /** The first column. */
  x?: number;
  /** The first row, from the top. */
  y?: number;
  /** The first slice or layer. */
  z?: number;
  /** How many columns. */
  width?: number;
  /** How many rows. */
  height?: number;
  /** How many slices or layers. */
  depth?: number;
  /** The level that the box is in. */
  mipLevel?: number;
}

/** Which mip levels a view of a texture has. */
export interface TextureViewDescriptor {
  /** The first of them. The default is 0. */
  baseMipLevel?: number;
  /** The default is the rest of the levels. */
  mipLevelCount?: number;
}

/** Some of a texture's mip levels, to bind. */
export interface TextureView {
  /** The whole texture. */
  readonly texture: Texture;
  /** The first of the levels. */
  readonly baseMipLevel: number;
  /** How many there are. */
  readonly mipLevelCount: number;
}

/** Texels on the device. */
export interface Texture<Format extends TextureFormat = TextureFormat> {
  /** Of the first level, in texels. */
  readonly width: number;
  /** Of the first level, in texels. */
  readonly height: number;
  /** The depth of a 3D texture, or the layer count of a 2D one. */
  readonly depthOrArrayLayers: number;
  /** As it was made. */
  readonly dimension: TextureDimension;
  /** As it was made. */
  readonly mipLevelCount: number;
  /** As it was made. */
  readonly format: Format;
  /** Fills a region exactly. A picture is captured as it is at the call. */
  write(data: Bytes | TextureSource, region?: TextureRegion): void;
  /** Writes a run of texels, counting bytes through the tightly packed first level. */
  write(data: Bytes, byteOffset: number): void;
  /** Gives the texels as of this call: rows top first, tightly packed. */
  read<Result extends TypedArray = TexelArray<Format>>(
    options?: TextureRegion & ReadOptions<Result>,
  ): Promise<NoInfer<Result>>;
  /** Names some of its levels, to bind. One dispatch may read one level and write another. */
  view(descriptor?: TextureViewDescriptor): TextureView;
  /** Releases its memory. Work and reads that are already queued still finish. */
  destroy(): void;
}

/** What `engine.sampler` takes: WebGPU's keys, with the same defaults. */
export type SamplerDescriptor = Partial<SamplerState>;

/** How a kernel samples a texture. It holds nothing that needs to be destroyed. */
export type Sampler = SamplerState;
