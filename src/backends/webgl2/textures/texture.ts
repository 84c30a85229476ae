import type { DeviceTexture, ImageSource, TextureRegion, TextureShape } from '../../../core/backend.js';
import { DownlevelError } from '../../../ir/errors.js';
import { times } from '../../../ir/flat/expr.js';
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import type { Gpu } from '../device/gpu.js';
import { wordsOf, type Rect, type Sheet, type SheetFormat, type Writable } from '../device/sheet.js';
import { atlasFor, type Atlas } from './atlas.js';

/** Devices accept larger textures, and then fail. */
const MAX_TEXTURE_BYTES = 2 ** 29;

/** Whether shaders must take a texel's words apart to find its channels. */
export function isPacked(format: StorageFormat): boolean {
  return format !== 'rgba8unorm' && formatInfo(format).bits < 32;
}

/** Every format but `rgba8unorm` is held as raw bits, which any device can draw to. */
function sheetFormatFor(format: StorageFormat): SheetFormat {
  const { bytesPerTexel } = formatInfo(format);
  return format === 'rgba8unorm'
    ? 'rgba8'
    : bytesPerTexel === 4
      ? 'r32ui'
      : bytesPerTexel === 8
        ? 'rg32ui'
        : 'rgba32ui';
}

/** WebGL uploads a bitmap as it is stored, which is usually premultiplied. It does convert a canvas. */
function throughCanvas(bitmap: ImageBitmap): HTMLCanvasElement | OffscreenCanvas {
  const { width, height } = bitmap;
  const canvas =
    typeof document === 'undefined' && typeof OffscreenCanvas !== 'undefined'
      ? new OffscreenCanvas(width, height)
      : Object.assign(document.createElement('canvas'), { width, height });
  (canvas.getContext('2d') as CanvasRenderingContext2D).drawImage(bitmap, 0, 0);
  return canvas;
}

/** All levels and slices in one sheet. A plain 2D texture is exactly its sheet, with the top row at y = 0. */
export class GlTexture implements DeviceTexture, Writable {
  readonly atlas: Atlas;
  sheet: Sheet;
  private destroyed = false;

  constructor(
    private readonly gpu: Gpu,
    readonly shape: TextureShape,
  ) {
    const { width, height } = (this.atlas = atlasFor(shape));
    const tooLong = Math.max(width, height) > gpu.abilities.maxTextureSize;
    if (tooLong || width * height * formatInfo(shape.format).bytesPerTexel > MAX_TEXTURE_BYTES) {
      const texture = `a ${shape.size.join(' x ')} ${shape.format} texture`;
      throw new DownlevelError(
        'limit',
        `${texture} is too large for WebGL2, where it takes ${width} x ${height} texels`,
      );
    }
    this.sheet = gpu.acquire(width, height, sheetFormatFor(shape.format));
    gpu.clear(this.sheet);
  }

  commit(next: Sheet, rect?: Rect): void {
    this.sheet = this.gpu.merge(this.sheet, next, rect);
  }

  touch(): void {
    // The sheet is the only copy.
  }

  write(bytes: Uint8Array, region: TextureRegion): void {
    const words = wordsOf(bytes);
    const wordsPerSlice = (region.size[0] * region.size[1] * formatInfo(this.shape.format).bytesPerTexel) / 4;
    this.rectsOf(region).forEach((rect, i) => this.gpu.upload(this.sheet, rect, words.subarray(i * wordsPerSlice)));
  }

  writeImage(image: ImageSource, region: TextureRegion): void {
    const { gl, sheets } = this.gpu;
    const [{ x, y, width, height }] = this.rectsOf(region);
    const source = 'close' in image ? throughCanvas(image) : image;
    sheets.edit(this.sheet);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, source);
  }

  async read(region: TextureRegion): Promise<Uint8Array> {
    const slices = await Promise.all(this.rectsOf(region).map((rect) => this.gpu.read(this.sheet, rect)));
    if (slices.length === 1) return slices[0];
    const bytes = new Uint8Array(slices.length && slices.length * slices[0].length);
    slices.forEach((slice, i) => bytes.set(slice, i * slice.length));
    return bytes;
  }

  destroy(): void {
    if (!this.destroyed) this.gpu.release(this.sheet);
    this.destroyed = true;
  }

  private rectsOf({ mipLevel, origin, size }: TextureRegion): Rect[] {
    const { x, y, columns, width, height } = this.atlas.levels[mipLevel];
    return times(size[2], (i) => ({
      x: x + ((origin[2] + i) % columns) * width + origin[0],
      y: y + Math.floor((origin[2] + i) / columns) * height + origin[1],
      width: size[0],
      height: size[1],
    }));
  }
}
