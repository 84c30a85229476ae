// The three ways to name some of a texture's texels, and to write them: as a box, as a run, and as a picture.
import type { Triple } from '../ir/nodes.js';
import type { TextureRegion, TextureSource } from './api/resources.js';
import { checkInteger, checkMultiple, classOf, expected, refuse } from './arguments.js';
import { bytesOf } from './arrays.js';
import { PICTURE_FORMAT, pictureSize, readPixels } from './images.js';
import { mapTriple, volumeOf, type Region } from './regions.js';
import type { Resource } from './resource.js';

const ORIGIN_KEYS = ['x', 'y', 'z'] as const;
const SIZE_KEYS = ['width', 'height', 'depth'] as const;
export const REGION_KEYS = [...ORIGIN_KEYS, ...SIZE_KEYS, 'mipLevel'];

/** Checks a caller's box, and fills in its defaults. */
export function locate(levels: readonly Region[], options: TextureRegion): Region {
  const mipLevel = checkInteger('mipLevel', options.mipLevel ?? 0, 0, levels.length - 1);
  const whole = levels[mipLevel].size;
  const origin = mapTriple(whole, (end, axis) =>
    checkInteger(ORIGIN_KEYS[axis], options[ORIGIN_KEYS[axis]] ?? 0, 0, end),
  );
  const size = mapTriple(whole, (end, axis) => {
    const rest = end - origin[axis];
    return checkInteger(SIZE_KEYS[axis], options[SIZE_KEYS[axis]] ?? rest, 0, rest);
  });
  return { mipLevel, origin, size };
}

export function writeRegion(resource: Resource, bytes: Uint8Array, region: Region): void {
  const needed = volumeOf(region) * resource.bytesPerUnit;
  if (bytes.length !== needed) {
    refuse(
      `${region.size.join(' x ')} texels of ${resource.shape!.format} take ${needed} bytes, but got ${bytes.length}`,
    );
  }
  if (needed) resource.runtime.queue.submit({ op: 'write', resource, region, bytes });
}

/** Treats the first level as a buffer. A run of texels is cut into parts of rows and blocks of whole rows. */
export function writeRun(resource: Resource, bytes: Uint8Array, byteOffset: number): void {
  const { bytesPerUnit, levels } = resource;
  const [width, height] = levels[0].size;
  const start = checkMultiple('the byte offset', byteOffset, bytesPerUnit) / bytesPerUnit;
  const end = start + checkMultiple('the byte length', bytes.length, bytesPerUnit) / bytesPerUnit;
  if (end > volumeOf(levels[0])) refuse(`${bytes.length} bytes at offset ${byteOffset} run past the end`);
  for (let at = start; at < end;) {
    const row = Math.floor(at / width);
    const origin: Triple = [at % width, row % height, Math.floor(row / height)];
    const columns = Math.min(width - origin[0], end - at);
    const rows = columns < width ? 1 : Math.min(height - origin[1], Math.floor((end - at) / width));
    const part = bytes.subarray((at - start) * bytesPerUnit, (at - start + columns * rows) * bytesPerUnit);
    writeRegion(resource, part, { mipLevel: 0, origin, size: [columns, rows, 1] });
    at += columns * rows;
  }
}

export function writePicture(resource: Resource, picture: TextureSource, options: TextureRegion): void {
  const { runtime, levels, shape } = resource;
  const { queue } = runtime;
  if (shape!.format !== PICTURE_FORMAT) expected("a picture's format", PICTURE_FORMAT, shape!.format);
  const { width, height } = pictureSize(picture);
  // A picture that is given no position must cover its layer, so that a source that has shrunk is noticed.
  const placed = (options.x ?? options.y) !== undefined;
  const region = locate(levels, { depth: 1, ...(placed && { width, height }), ...options });
  const [given, needed] = [[width, height, 1], region.size].map((size) => size.join(' x '));
  if (given !== needed) refuse(`the picture is ${given}, but must fill ${needed} texels`);
  if (classOf(picture) === 'ImageData') return writeRegion(resource, bytesOf((picture as ImageData).data), region);
  const image = picture as Exclude<TextureSource, ImageData>;
  // A picture may change, so it can neither wait in the queue nor be uploaded again after a loss.
  const capture = (): Uint8Array => bytesOf(readPixels(image, width, height));
  const bytes = queue.journal.kept && runtime.recover ? capture() : undefined;
  const uploaded = !queue.held && resource.writeImage(region, image);
  queue.submit({ op: 'write', resource, region, bytes: uploaded ? bytes : (bytes ?? capture()), uploaded });
}
