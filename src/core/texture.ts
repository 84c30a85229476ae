import type { Triple } from '../ir/nodes.js';
import { formatInfo, STORAGE_FORMATS } from '../ir/texture-formats.js';
import type {
  ArrayType,
  Bytes,
  ImageTextureDescriptor,
  ReadOptions,
  Texture,
  TextureDescriptor,
  TextureDimension,
  TextureFormat,
  TextureRegion,
  TextureSource,
  TextureView,
  TextureViewDescriptor,
  TypedArray,
} from './api/resources.js';
import {
  checkChoice,
  checkInteger,
  checkLimit,
  checkMultiple,
  checkOptions,
  classOf,
  expected,
  refuse,
} from './arguments.js';
import { arrayTypeNamed, arrayTypeOf, bytesOf } from './arrays.js';
import type { TextureShape } from './backend.js';
import { Handle, Owner } from './handle.js';
import { isPicture, pictureSize, readPixels } from './images.js';
import { mapTriple, volumeOf, type Region } from './regions.js';
import { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

const ORIGIN_KEYS = ['x', 'y', 'z'] as const;
const SIZE_KEYS = ['width', 'height', 'depth'] as const;
const REGION_KEYS = [...ORIGIN_KEYS, ...SIZE_KEYS, 'mipLevel'];
const DESCRIPTOR_KEYS = [
  'width',
  'height',
  'depthOrArrayLayers',
  'dimension',
  'mipLevelCount',
  'format',
  'data',
  'source',
];
const PICTURE_FORMAT = 'rgba8unorm';

function levelsOf({ size, dimension, mipLevelCount }: TextureShape): Region[] {
  return Array.from({ length: mipLevelCount }, (_, mipLevel) => ({
    mipLevel,
    origin: [0, 0, 0],
    size: mapTriple(size, (extent, axis) => (axis < 2 || dimension === '3d' ? extent >> mipLevel || 1 : extent)),
  }));
}

function texelArrayType(format: TextureFormat): ArrayType {
  const { bits, encoding } = formatInfo(format);
  const element = encoding === 'float' && bits === 32 ? 'Float' : encoding[0] === 's' ? 'Int' : 'Uint';
  return arrayTypeNamed(`${element}${bits}Array`);
}

class LevelsHandle extends Handle implements TextureView {
  constructor(
    readonly texture: TextureHandle,
    readonly baseMipLevel: number,
    readonly mipLevelCount: number,
  ) {
    super(texture.runtime, texture.resource, texture.regions.slice(baseMipLevel, baseMipLevel + mipLevelCount));
  }
}

export class TextureHandle extends Owner implements Texture {
  readonly width: number;
  readonly height: number;
  readonly depthOrArrayLayers: number;
  readonly dimension: TextureDimension;
  readonly mipLevelCount: number;
  readonly format: TextureFormat;
  private readonly bytesPerTexel: number;
  private readonly arrayType: ArrayType;

  constructor(runtime: Runtime, shape: TextureShape) {
    super(runtime, new Resource(runtime, levelsOf(shape), shape));
    [this.width, this.height, this.depthOrArrayLayers] = shape.size;
    this.dimension = shape.dimension;
    this.mipLevelCount = shape.mipLevelCount;
    this.format = shape.format;
    this.bytesPerTexel = formatInfo(shape.format).bytesPerTexel;
    this.arrayType = texelArrayType(shape.format);
  }

  write(data: Bytes | TextureSource, place?: TextureRegion | number): void {
    this.checkUsable();
    if (typeof place === 'number') return this.writeRun(this.texelBytes(data), place);
    const options = checkOptions('write', place, REGION_KEYS);
    if (isPicture(data)) return this.writePicture(data, options);
    this.writeRegion(this.texelBytes(data), this.locate(options));
  }

  async read<Result extends TypedArray>(given?: TextureRegion & ReadOptions<Result>): Promise<Result> {
    this.checkUsable();
    const options = checkOptions('read', given, [...REGION_KEYS, 'into', 'as']);
    const region = this.locate(options);
    return this.readRegion(region, volumeOf(region) * this.bytesPerTexel, options, this.arrayType);
  }

  view(descriptor?: TextureViewDescriptor): TextureView {
    this.checkUsable();
    const options = checkOptions('view', descriptor, ['baseMipLevel', 'mipLevelCount']);
    const base = checkInteger('baseMipLevel', options.baseMipLevel ?? 0, 0, this.mipLevelCount - 1);
    const rest = this.mipLevelCount - base;
    return new LevelsHandle(this, base, checkInteger('mipLevelCount', options.mipLevelCount ?? rest, 1, rest));
  }

  private locate(options: TextureRegion): Region {
    const mipLevel = checkInteger('mipLevel', options.mipLevel ?? 0, 0, this.mipLevelCount - 1);
    const whole = this.regions[mipLevel].size;
    const origin = mapTriple(whole, (end, axis) =>
      checkInteger(ORIGIN_KEYS[axis], options[ORIGIN_KEYS[axis]] ?? 0, 0, end),
    );
    const size = mapTriple(whole, (end, axis) => {
      const rest = end - origin[axis];
      return checkInteger(SIZE_KEYS[axis], options[SIZE_KEYS[axis]] ?? rest, 0, rest);
    });
    return { mipLevel, origin, size };
  }

  /** Takes the format's own array type, or raw bytes. Any other is nearly always numbers that would be misread. */
  private texelBytes(data: unknown): Uint8Array {
    const wanted = `a ${this.arrayType.name} for ${this.format}`;
    const bytes = bytesOf(data, wanted);
    const isHalves = classOf(data) === 'Float16Array' && this.format === 'rgba16float';
    const allowed: ArrayType[] = [this.arrayType, Uint8Array, Uint8ClampedArray];
    if (!isHalves && !allowed.includes(arrayTypeOf(data))) expected('the data', wanted, data);
    return bytes;
  }

  private writeRegion(bytes: Uint8Array, region: Region): void {
    const needed = volumeOf(region) * this.bytesPerTexel;
    if (bytes.length !== needed) {
      refuse(`${region.size.join(' x ')} texels of ${this.format} take ${needed} bytes, but got ${bytes.length}`);
    }
    if (needed) this.runtime.queue.submit({ op: 'write', resource: this.resource, region, bytes });
  }

  /** Treats the first level as a buffer. A run of texels is cut into parts of rows and blocks of whole rows. */
  private writeRun(bytes: Uint8Array, byteOffset: number): void {
    const { width, height, bytesPerTexel } = this;
    const start = checkMultiple('the byte offset', byteOffset, bytesPerTexel) / bytesPerTexel;
    const end = start + checkMultiple('the byte length', bytes.length, bytesPerTexel) / bytesPerTexel;
    if (end > volumeOf(this.regions[0])) refuse(`${bytes.length} bytes at offset ${byteOffset} run past the end`);
    for (let at = start; at < end;) {
      const row = Math.floor(at / width);
      const origin: Triple = [at % width, row % height, Math.floor(row / height)];
      const columns = Math.min(width - origin[0], end - at);
      const rows = columns < width ? 1 : Math.min(height - origin[1], Math.floor((end - at) / width));
      const part = bytes.subarray((at - start) * bytesPerTexel, (at - start + columns * rows) * bytesPerTexel);
      this.writeRegion(part, { mipLevel: 0, origin, size: [columns, rows, 1] });
      at += columns * rows;
    }
  }

  private writePicture(picture: TextureSource, options: TextureRegion): void {
    if (this.format !== PICTURE_FORMAT) expected("a picture's format", PICTURE_FORMAT, this.format);
    const { width, height } = pictureSize(picture);
    // A picture that is given no position must cover its layer, so that a source that has shrunk is noticed.
    const placed = (options.x ?? options.y) !== undefined;
    const region = this.locate({ depth: 1, ...(placed && { width, height }), ...options });
    const [given, needed] = [[width, height, 1], region.size].map((size) => size.join(' x '));
    if (given !== needed) refuse(`the picture is ${given}, but must fill ${needed} texels`);
    if (classOf(picture) === 'ImageData') return this.writeRegion(bytesOf((picture as ImageData).data), region);
    const image = picture as Exclude<TextureSource, ImageData>;
    const { runtime, resource } = this;
    const { queue } = runtime;
    // A picture may change, so it can neither wait in the queue nor be uploaded again after a loss.
    const capture = (): Uint8Array => bytesOf(readPixels(image, width, height));
    const bytes = queue.journal.kept && runtime.recover ? capture() : undefined;
    const uploaded = !queue.held && resource.writeImage(region, image);
    queue.submit({ op: 'write', resource, region, bytes: uploaded ? bytes : (bytes ?? capture()), uploaded });
  }
}

export function createTexture(
  runtime: Runtime,
  given: TextureDescriptor | ImageTextureDescriptor | TextureSource,
): TextureHandle {
  runtime.checkAlive();
  const options = checkOptions<Partial<TextureDescriptor & { source: unknown }>>(
    'texture',
    isPicture(given) ? { source: given } : given,
    DESCRIPTOR_KEYS,
  );
  const { source, data = source as TextureSource | undefined } = options;
  if (source !== undefined && !isPicture(source)) {
    expected('source', 'an image, canvas, video, ImageBitmap or ImageData', source);
  }
  if (source && data !== source) refuse('give a texture either source or data, not both');
  const picture = isPicture(data) ? { ...pictureSize(data), format: PICTURE_FORMAT } : undefined;

  const dimension = checkChoice('dimension', options.dimension ?? '2d', ['1d', '2d', '3d'] as const);
  const format = checkChoice('format', options.format ?? picture?.format, STORAGE_FORMATS);
  const mostAcross = dimension === '1d' ? 1 : Infinity;
  const size: Triple = [
    checkInteger('width', options.width ?? picture?.width, 1),
    checkInteger('height', options.height ?? picture?.height ?? 1, 1, mostAcross),
    checkInteger('depthOrArrayLayers', options.depthOrArrayLayers ?? 1, 1, mostAcross),
  ];
  checkLimit("the texture's longest side", Math.max(...size), runtime.selection.main.backend.limits.maxTextureSize);
  const longestHalved = dimension === '1d' ? 1 : Math.max(size[0], size[1], dimension === '3d' ? size[2] : 1);
  const mipLevelCount = checkInteger('mipLevelCount', options.mipLevelCount ?? 1, 1, 32 - Math.clz32(longestHalved));

  const texture = new TextureHandle(runtime, { format, dimension, size, mipLevelCount });
  try {
    if (data !== undefined) texture.write(data);
  } catch (error) {
    texture.destroy();
    throw error;
  }
  return texture;
}
