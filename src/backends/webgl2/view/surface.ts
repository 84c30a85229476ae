// A view keeps its picture in a sheet. A context has one canvas and an engine has any number of views, so a picture
// goes to the context's hidden canvas, from which the browser copies it to the view's 2D canvas.
import type { DeviceSurface, PointStyle, Rectangle } from '../../../core/backend.js';
import { DownlevelError } from '../../../ir/errors.js';
import type { GlBuffer } from '../device/buffer.js';
import { PRIMITIVE_COST, type Gpu } from '../device/gpu.js';
import type { Pass } from '../device/pass.js';
import type { Sheet } from '../device/sheet.js';
import { listUniforms } from '../device/words.js';
import { textures } from '../parts.js';
import type { GlTexture } from '../textures/texture.js';
import { POINT_FRAGMENT_SHADER, pointVertexShader, textureShader } from './shaders.js';

function unpremultiply(pixels: Uint8Array): Uint8Array {
  const clamped = new Uint8ClampedArray(pixels.buffer);
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = pixels[at + 3];
    if (alpha && alpha < 255) for (let channel = 0; channel < 3; channel++) clamped[at + channel] *= 255 / alpha;
  }
  return pixels;
}

/** The first and the count of the pixels, out of `size`, whose centres lie in a span. */
function pixelsWithin(start: number, length: number, size: number): number[] {
  const [first, end] = [start, start + length].map((edge) => Math.min(Math.max(Math.ceil(edge - 0.5), 0), size));
  return [first, end - first];
}

class GlSurface implements DeviceSurface {
  private readonly largestPoint: number;
  /** Premultiplied, with the top row at y = 0. */
  private picture?: Sheet;
  private changed = false;

  constructor(
    private readonly gpu: Gpu,
    readonly canvas: HTMLCanvasElement,
    private readonly screen: CanvasRenderingContext2D,
    private readonly alpha: boolean,
  ) {
    this.largestPoint = (gpu.gl.getParameter(gpu.gl.ALIASED_POINT_SIZE_RANGE) as Float32Array | null)?.[1] ?? 1;
  }

  clear(width: number, height: number): void {
    const { gpu } = this;
    if (width !== this.picture?.width || height !== this.picture.height) {
      this.destroy();
      Object.assign(this.canvas, { width, height });
      if (!width || !height) return;
      this.picture = gpu.acquire(width, height, 'rgba8');
    }
    gpu.aim([this.picture]);
    gpu.gl.clearBufferfv(gpu.gl.COLOR, 0, [0, 0, 0, this.alpha ? 0 : 1]);
    this.presentSoon();
  }

  drawTexture(texture: GlTexture, target: Rectangle): void {
    if (!this.picture) return;
    const [x, width] = pixelsWithin(target.x, target.width, this.picture.width);
    const [y, height] = pixelsWithin(target.y, target.height, this.picture.height);
    this.paint(this.alpha ? 'alpha' : 'none', {
      fragment: textureShader(texture.shape.format),
      uniforms: {
        ...textures.code.textureUniforms('image', { kind: 'texture', texture, baseMipLevel: 0, mipLevelCount: 1 }),
        rectangle: [target.x, target.y, target.width, target.height],
      },
      targets: [this.picture],
      rect: { x, y, width, height },
    });
  }

  drawPoints(buffer: GlBuffer, { count, stride, offset, components, matrix, size, color, blend }: PointStyle): void {
    if (!this.picture || !count) return;
    if (!this.gpu.abilities.points) {
      throw new DownlevelError('unsupported', 'this WebGL2 device cannot draw points from a buffer: draw a texture');
    }
    const { sheet } = buffer;
    const asTriangles = Math.ceil(size) + 1 > this.largestPoint;
    this.paint(blend, {
      vertex: pointVertexShader(sheet.format === 'rgba32f', asTriangles),
      fragment: POINT_FRAGMENT_SHADER,
      uniforms: {
        ...listUniforms('elements', sheet),
        ...(typeof color === 'number' ? { colorOffset: color / 4 } : { colorOffset: -1, constantColor: color }),
        stride: stride / 4,
        offset: offset / 4,
        components,
        columns: matrix,
        pictureSize: [this.picture.width, this.picture.height],
        radius: size / 2,
      },
      targets: [this.picture],
      ...(asTriangles ? { triangles: count } : { points: count }),
      cost: PRIMITIVE_COST + Math.min(size ** 2, this.picture.width * this.picture.height),
    });
  }

  async read(): Promise<Uint8Array> {
    return this.picture ? unpremultiply(await this.gpu.read(this.picture)) : new Uint8Array(0);
  }

  destroy(): void {
    if (!this.picture) return;
    this.gpu.release(this.picture);
    this.picture = undefined;
    // It grows again to fit the pictures that are left.
    Object.assign(this.gpu.gl.canvas, { width: 1, height: 1 });
  }

  private paint(blend: PointStyle['blend'], pass: Pass): void {
    const { gl } = this.gpu;
    pass.uniforms.leastAlpha = +(blend === 'none' && !this.alpha);
    pass.blends = blend !== 'none';
    if (pass.blends) {
      const kept = blend === 'add' ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA;
      gl.enable(gl.BLEND);
      gl.blendFuncSeparate(gl.ONE, kept, this.alpha ? gl.ONE : gl.ZERO, this.alpha ? kept : gl.ONE);
    }
    try {
      this.gpu.draw(pass);
    } finally {
      // Left on, it would blend into float sheets too.
      gl.disable(gl.BLEND);
    }
    this.presentSoon();
  }

  /** Once for all the calls of a frame. */
  private presentSoon(): void {
    if (!this.changed) queueMicrotask(() => this.present());
    this.changed = true;
  }

  private present(): void {
    const { gpu, picture, screen } = this;
    const { gl } = gpu;
    this.changed = false;
    if (!picture || gl.isContextLost()) return;
    const { width, height } = picture;
    if (gpu.adopted) return this.presentThroughHost(width, height);
    if (gl.canvas.width < width) gl.canvas.width = width;
    if (gl.canvas.height < height) gl.canvas.height = height;
    // A canvas counts its rows from the bottom.
    const top = gl.drawingBufferHeight;
    const framebuffer = gpu.aim([picture], { x: 0, y: top - height, width, height });
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, width, height, 0, top, width, top - height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    screen.globalCompositeOperation = 'copy';
    screen.drawImage(gl.canvas, 0, 0, width, height, 0, 0, width, height);
  }

  /** The canvas of an adopted context holds the site's own picture. A read that fails is announced by the device. */
  private presentThroughHost(width: number, height: number): void {
    const show = ({ buffer }: Uint8Array): void =>
      this.screen.putImageData(new ImageData(new Uint8ClampedArray(buffer as ArrayBuffer), width, height), 0, 0);
    this.read().then(show, () => undefined);
  }
}

export function createSurface(gpu: Gpu, canvas: HTMLCanvasElement, alpha: boolean): DeviceSurface {
  const screen = canvas.getContext('2d', { alpha });
  if (!screen) throw new DownlevelError('unavailable', 'the browser gave no 2D canvas to draw on');
  return new GlSurface(gpu, canvas, screen, alpha);
}
