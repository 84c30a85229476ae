// Draws into bytes of its own and hands them to a 2D canvas, which is far quicker for points than the canvas's paths.
import type { DeviceBuffer, DeviceSurface, DeviceTexture, PointStyle, Rectangle } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import type { HostBuffer, HostTexture } from './resources.js';
import { TexelReader } from './texel-reader.js';

/** A circle this wide always holds the centre of a pixel. */
const ALWAYS_VISIBLE_RADIUS = Math.SQRT1_2;

function unit(value: number): number {
  return value > 1 ? 1 : value > 0 ? value : 0;
}

/** For each pixel along one axis, the texel under its centre, or -1. */
function texelsUnder(pixels: number, start: number, length: number, texels: number): Int32Array {
  return new Int32Array(pixels).map((_, pixel) => {
    const texel = Math.floor(((pixel + 0.5 - start) / length) * texels);
    return texel >= 0 && texel < texels ? texel : -1;
  });
}

/** The first level and layer as RGBA bytes. */
function bytesOf({ shape, block }: HostTexture): Uint8Array {
  if (shape.format === 'rgba8unorm') return block.bytes;
  const texels = new TexelReader(shape.format, block.bytes);
  const scale = texels.info.kind === 'f32' ? 255 : 1;
  const bytes = new Uint8ClampedArray(shape.size[0] * shape.size[1] * 4);
  for (let i = 0; i < bytes.length; i++) bytes[i] = texels.channel(i >> 2, i & 3) * scale;
  return new Uint8Array(bytes.buffer);
}

export class HostSurface implements DeviceSurface {
  private readonly context: CanvasRenderingContext2D;
  /** Premultiplied, as a GPU's would be. */
  private pixels = new Uint8ClampedArray(0);
  private width = 0;
  private height = 0;
  private showing = false;
  /** The bits of a pixel that are always set. */
  private readonly opaque: number;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly alpha: boolean,
  ) {
    const context = this.canvas.getContext('2d', { alpha });
    if (!context) throw new DownlevelError('unavailable', 'the browser gave no 2D canvas to draw on');
    this.context = context;
    this.opaque = alpha ? 0 : 0xff << 24;
  }

  clear(width: number, height: number): void {
    if (width !== this.width || height !== this.height) {
      this.canvas.width = this.width = width;
      this.canvas.height = this.height = height;
      this.pixels = new Uint8ClampedArray(width * height * 4);
    }
    new Int32Array(this.pixels.buffer).fill(this.opaque);
    this.show();
  }

  drawTexture(source: DeviceTexture, target: Rectangle): void {
    const texture = source as HostTexture;
    const { width, height, alpha, opaque } = this;
    const [textureWidth, textureHeight] = texture.shape.size;
    const columns = texelsUnder(width, target.x, target.width, textureWidth);
    const rows = texelsUnder(height, target.y, target.height, textureHeight);
    const { buffer, byteOffset } = bytesOf(texture);
    const texels = new Int32Array(buffer, byteOffset, textureWidth * textureHeight);
    const words = new Int32Array(this.pixels.buffer);
    for (let y = 0; y < height; y++) {
      if (rows[y] < 0) continue;
      const row = rows[y] * textureWidth;
      for (let x = 0, at = y * width; x < width; x++, at++) {
        if (columns[x] < 0) continue;
        const texel = texels[row + columns[x]] | opaque;
        const cover = (texel >>> 24) / 255;
        if (!alpha || cover === 1) words[at] = texel;
        else
          this.blend(
            at,
            (texel & 255) * cover,
            ((texel >> 8) & 255) * cover,
            ((texel >> 16) & 255) * cover,
            255 * cover,
            1 - cover,
          );
      }
    }
    this.show();
  }

  drawPoints(
    buffer: DeviceBuffer,
    { count, stride, offset, components, matrix: m, size, color, blend }: PointStyle,
  ): void {
    const { bytes } = buffer as HostBuffer;
    const floats = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
    const colors = typeof color === 'number' ? floats : Float32Array.from(color);
    for (let point = 0; point < count; point++) {
      const at = (point * stride + offset) / 4;
      const x = floats[at];
      const y = floats[at + 1];
      const z = components > 2 ? floats[at + 2] : 0;
      const w = components > 3 ? floats[at + 3] : 1;
      const clipZ = m[2] * x + m[6] * y + m[10] * z + m[14] * w;
      const clipW = m[3] * x + m[7] * y + m[11] * z + m[15] * w;
      if (!(clipZ >= 0 && clipZ <= clipW && clipW > 0)) continue;
      const centreX = (0.5 + (0.5 * (m[0] * x + m[4] * y + m[8] * z + m[12] * w)) / clipW) * this.width;
      const centreY = (0.5 - (0.5 * (m[1] * x + m[5] * y + m[9] * z + m[13] * w)) / clipW) * this.height;
      const colorAt = typeof color === 'number' ? (point * stride + color) / 4 : 0;
      this.drawDisc(centreX, centreY, size / 2, colors, colorAt, blend);
    }
    this.show();
  }

  async read(): Promise<Uint8Array> {
    return new Uint8Array(this.straightPixels().buffer).slice();
  }

  destroy(): void {
    this.clear(0, 0);
  }

  private drawDisc(
    centreX: number,
    centreY: number,
    radius: number,
    colors: Float32Array,
    at: number,
    blend: PointStyle['blend'],
  ): void {
    const cover = unit(colors[at + 3]);
    // An opaque picture has no alpha to premultiply by, so replacing a pixel gives it the whole colour.
    const scale = blend === 'none' && !this.alpha ? 255 : 255 * cover;
    const red = unit(colors[at]) * scale;
    const green = unit(colors[at + 1]) * scale;
    const blue = unit(colors[at + 2]) * scale;
    const kept = blend === 'add' ? 1 : blend === 'alpha' ? 1 - cover : 0;
    const tiny = radius < ALWAYS_VISIBLE_RADIUS;
    const right = Math.min(this.width - 1, Math.floor(centreX + radius));
    const bottom = Math.min(this.height - 1, Math.floor(centreY + radius));
    for (let y = Math.max(0, Math.floor(centreY - radius)); y <= bottom; y++) {
      for (let x = Math.max(0, Math.floor(centreX - radius)); x <= right; x++) {
        const dx = x + 0.5 - centreX;
        const dy = y + 0.5 - centreY;
        const inside =
          dx * dx + dy * dy <= radius * radius || (tiny && x === Math.floor(centreX) && y === Math.floor(centreY));
        if (inside) this.blend(y * this.width + x, red, green, blue, 255 * cover, kept);
      }
    }
  }

  /** Adds premultiplied bytes to the share `kept` of what a pixel holds. */
  private blend(pixel: number, red: number, green: number, blue: number, alpha: number, kept: number): void {
    const { pixels } = this;
    const at = pixel * 4;
    pixels[at] = red + pixels[at] * kept;
    pixels[at + 1] = green + pixels[at + 1] * kept;
    pixels[at + 2] = blue + pixels[at + 2] * kept;
    if (this.alpha) pixels[at + 3] = alpha + pixels[at + 3] * kept;
  }

  private straightPixels(): Uint8ClampedArray<ArrayBuffer> {
    if (!this.alpha) return this.pixels;
    const straight = this.pixels.slice();
    for (let at = 0; at < straight.length; at += 4) {
      const alpha = straight[at + 3];
      if (alpha && alpha < 255) for (let k = 0; k < 3; k++) straight[at + k] *= 255 / alpha;
    }
    return straight;
  }

  /** Copies the picture to the canvas once, after the calls that are being made now. */
  private show(): void {
    if (this.showing) return;
    this.showing = true;
    void Promise.resolve().then(() => {
      this.showing = false;
      if (this.pixels.length) this.context.putImageData(new ImageData(this.straightPixels(), this.width), 0, 0);
    });
  }
}
