import type { Triple } from '../ir/nodes.js';
import { formatInfo, STORAGE_FORMATS } from '../ir/texture-formats.js';
import type {
  ArrayType,
  Bytes,
  ImageTextureDescriptor,
  Texture,
  TextureDescriptor,
  TextureFormat,
  TextureRegion,
  TextureSource,
} from './api/resources.js';
import { checkChoice, checkInteger, checkLimit, checkOptions, classOf, expected, refuse } from './arguments.js';
import { arrayTypeNamed, arrayTypeOf, bytesOf } from './arrays.js';
import type { TextureShape } from './backend.js';
import { destroyResource, Handle, publish, readRegion } from './handle.js';
import { isPicture, PICTURE_FORMAT, pictureSize } from './images.js';
import { mapTriple, volumeOf, type Region } from './regions.js';
import { Resource } from './resource.js';
import type { Runtime } from './runtime.js';
import { locate, REGION_KEYS, writePicture, writeRegion, writeRun } from './texels.js';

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

/** Takes the format's own array type, or raw bytes. Any other is nearly always numbers that would be misread. */
function texelBytes(format: TextureFormat, arrayType: ArrayType, data: unknown): Uint8Array {
  const wanted = `a ${arrayType.name} for ${format}`;
  const bytes = bytesOf(data, wanted);
  const isHalves = classOf(data) === 'Float16Array' && format === 'rgba16float';
  const allowed: ArrayType[] = [arrayType, Uint8Array, Uint8ClampedArray];
  if (!isHalves && !allowed.includes(arrayTypeOf(data))) expected('the data', wanted, data);
  return bytes;
}

function textureFace(resource: Resource): Texture {
  const { levels } = resource;
  const { format, dimension, size, mipLevelCount } = resource.shape!;
  const [width, height, depthOrArrayLayers] = size;
  const arrayType = texelArrayType(format);
  const whole = new Handle(resource);
  const texture: Texture = publish<Texture>(whole, {
    width,
    height,
    depthOrArrayLayers,
    dimension,
    mipLevelCount,
    format,
    write(data: Bytes | TextureSource, place?: TextureRegion | number) {
      whole.checkUsable();
      if (typeof place === 'number') return writeRun(resource, texelBytes(format, arrayType, data), place);
      const options = checkOptions('write', place, REGION_KEYS);
      if (isPicture(data)) return writePicture(resource, data, options);
      writeRegion(resource, texelBytes(format, arrayType, data), locate(levels, options));
    },
    async read(given) {
      whole.checkUsable();
      const options = checkOptions('read', given, [...REGION_KEYS, 'into', 'as']);
      const region = locate(levels, options);
      return readRegion(resource, region, volumeOf(region) * resource.bytesPerUnit, options, arrayType);
    },
    view(descriptor) {
      whole.checkUsable();
      const options = checkOptions('view', descriptor, ['baseMipLevel', 'mipLevelCount']);
      const baseMipLevel = checkInteger('baseMipLevel', options.baseMipLevel ?? 0, 0, mipLevelCount - 1);
      const rest = mipLevelCount - baseMipLevel;
      const count = checkInteger('mipLevelCount', options.mipLevelCount ?? rest, 1, rest);
      const part = new Handle(resource, levels.slice(baseMipLevel, baseMipLevel + count));
      return publish(part, { texture, baseMipLevel, mipLevelCount: count });
    },
    destroy: () => destroyResource(resource),
  });
  return texture;
}

export function createTexture(
  runtime: Runtime,
  given: TextureDescriptor | ImageTextureDescriptor | TextureSource,
): Texture {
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

  const shape = { format, dimension, size, mipLevelCount };
  const texture = textureFace(new Resource(runtime, levelsOf(shape), shape));
  try {
    if (data !== undefined) texture.write(data);
  } catch (error) {
    texture.destroy();
    throw error;
  }
  return texture;
}
