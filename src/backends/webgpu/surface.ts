// A canvas's own texture lasts for one frame, so the picture is kept in another, and copied over after each batch.
import type { DeviceBuffer, DeviceSurface, DeviceTexture, PointStyle, Rectangle } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { formatInfo } from '../../ir/texture-formats.js';
import * as flags from './flags.js';
import { BINDING_ALIGNMENT } from './limits.js';
import { PointProjector } from './point-projector.js';
import { readTexels, type Context, type WebGpuBuffer, type WebGpuTexture } from './resources.js';
import { groupOfResources } from './surface-bindings.js';
import { POINT_SHADER, STYLE_WORDS, textureShader } from './surface-shaders.js';

const FORMAT = 'rgba8unorm';
const SAMPLE_TYPES = { f32: 'unfilterable-float', i32: 'sint', u32: 'uint' } as const;
/** More points are drawn in turns, which keeps their texture within 16 MB. */
const MOST_POINTS_IN_DRAW = 1 << 20;
/** How much of the picture is left under what is drawn. */
const KEPT = { alpha: 'one-minus-src-alpha', add: 'one', none: 'zero' } as const;

interface Painter {
  readonly pipeline: GPURenderPipeline;
  readonly layout: GPUBindGroupLayout;
}

interface PainterDescription {
  readonly code: string;
  readonly blend: PointStyle['blend'];
  readonly texture: GPUTextureBindingLayout;
}

function createPainter(device: GPUDevice, alpha: boolean, { code, blend, texture }: PainterDescription): Painter {
  const visibility = flags.STAGE_VERTEX | flags.STAGE_FRAGMENT;
  const layout = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility, buffer: { hasDynamicOffset: true } },
      { binding: 1, visibility, texture },
    ],
  });
  const module = device.createShaderModule({ code });
  const factors: GPUBlendComponent = { srcFactor: 'one', dstFactor: KEPT[blend] };
  const target: GPUColorTargetState = {
    format: FORMAT,
    blend: blend === 'none' ? undefined : { color: factors, alpha: factors },
    writeMask: alpha ? flags.WRITE_RGBA : flags.WRITE_RGB,
  };
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    vertex: { module, entryPoint: 'vertex' },
    fragment: { module, entryPoint: 'fragment', targets: [target] },
  });
  return { pipeline, layout };
}

function unpremultiply(pixels: Uint8Array): Uint8Array {
  const clamped = new Uint8ClampedArray(pixels.buffer);
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = pixels[at + 3];
    if (alpha && alpha < 255) for (let channel = 0; channel < 3; channel++) clamped[at + channel] *= 255 / alpha;
  }
  return pixels;
}

class WebGpuSurface implements DeviceSurface {
  private readonly painters = new Map<string, Painter>();
  private picture?: { readonly texture: GPUTexture; readonly view: GPUTextureView };
  /** A clear waits for the next pass, which can do it for free. */
  private mustClear = false;
  private projector?: PointProjector;

  constructor(
    private readonly context: Context,
    readonly canvas: HTMLCanvasElement,
    private readonly screen: GPUCanvasContext,
    private readonly alpha: boolean,
  ) {}

  clear(width: number, height: number): void {
    const { device, queue } = this.context;
    if (width !== this.picture?.texture.width || height !== this.picture.texture.height) {
      this.dropPicture();
      this.canvas.width = width;
      this.canvas.height = height;
      if (!width || !height) return;
      queue.open();
      const usage = flags.TEXTURE_ATTACHMENT | flags.TEXTURE_COPY_SRC;
      const texture = device.createTexture({ size: [width, height], format: FORMAT, usage });
      this.picture = { texture, view: texture.createView() };
    }
    this.mustClear = true;
    queue.open();
    queue.beforeSubmit.add(this.present);
  }

  drawTexture(source: DeviceTexture, { x, y, width, height }: Rectangle): void {
    const { handle, shape, isArray } = source as WebGpuTexture;
    const dimension = isArray ? '2d-array' : shape.dimension;
    const { kind } = formatInfo(shape.format);
    const painter = this.painter(kind + dimension, () => ({
      code: textureShader(kind, dimension),
      blend: this.alpha ? 'alpha' : 'none',
      texture: { sampleType: SAMPLE_TYPES[kind], viewDimension: dimension },
    }));
    const style = this.newStyle();
    style.set([x, y, width, height], 20);
    style[27] = Number(!this.alpha);
    this.paint(painter, style, handle, 1, dimension);
  }

  drawPoints(
    source: DeviceBuffer,
    { count, stride, offset, components, matrix, size, color, blend }: PointStyle,
  ): void {
    const { handle } = source as WebGpuBuffer;
    const painter = this.painter(blend, () => ({ code: POINT_SHADER, blend, texture: { sampleType: 'uint' } }));
    const style = this.newStyle();
    const hasColors = typeof color === 'number';
    style.set(matrix);
    if (!hasColors) style.set(color, 16);
    style.set([size / 2, Number(blend === 'none' && !this.alpha)], 26);
    this.projector ??= new PointProjector(this.context);
    for (let first = 0; first < count; first += MOST_POINTS_IN_DRAW) {
      const drawn = Math.min(count - first, MOST_POINTS_IN_DRAW);
      const starts = [offset, hasColors ? color : 0].map((start) => (start + first * stride) / 4);
      new Uint32Array(style.buffer).set([stride / 4, ...starts, Number(hasColors), drawn, components], 28);
      this.paint(painter, style, this.projector.project(handle, new Uint8Array(style.buffer), drawn), drawn);
    }
  }

  async read(): Promise<Uint8Array> {
    if (!this.picture) return new Uint8Array(0);
    const { texture } = this.picture;
    if (this.mustClear) this.beginPass().end();
    const size = [texture.width, texture.height, 1] as const;
    return unpremultiply(await readTexels(this.context.queue, texture, 4, { mipLevel: 0, origin: [0, 0, 0], size }));
  }

  destroy(): void {
    this.dropPicture();
    this.projector?.destroy();
    this.screen.unconfigure();
  }

  private readonly present = (): void => {
    const { texture } = this.picture!;
    if (this.mustClear) this.beginPass().end();
    const target = { texture: this.screen.getCurrentTexture() };
    this.context.queue.commands().copyTextureToTexture({ texture }, target, [texture.width, texture.height]);
  };

  private dropPicture(): void {
    void this.context.queue.flush();
    this.picture?.texture.destroy();
    this.picture = undefined;
  }

  private painter(key: string, describe: () => PainterDescription): Painter {
    this.context.queue.open();
    if (!this.painters.has(key)) this.painters.set(key, createPainter(this.context.device, this.alpha, describe()));
    return this.painters.get(key)!;
  }

  private beginPass(): GPURenderPassEncoder {
    const loadOp = this.mustClear ? 'clear' : 'load';
    const clearValue = [0, 0, 0, Number(!this.alpha)];
    this.mustClear = false;
    const colorAttachments = [{ view: this.picture!.view, loadOp, clearValue, storeOp: 'store' } as const];
    return this.context.queue.commands().beginRenderPass({ colorAttachments });
  }

  /** The words of the shaders' `Style`, with only the picture's size filled in. */
  private newStyle(): Float32Array {
    const style = new Float32Array(STYLE_WORDS);
    style.set([this.canvas.width, this.canvas.height], 24);
    return style;
  }

  private paint(
    { pipeline, layout }: Painter,
    style: Float32Array,
    image: GPUTexture,
    quadCount: number,
    dimension: GPUTextureViewDimension = '2d',
  ): void {
    if (!this.picture) return;
    const { queue, bindGroups } = this.context;
    queue.reserve(BINDING_ALIGNMENT);
    const group = groupOfResources(bindGroups, layout, [queue.ring, image], () => [
      { buffer: queue.ring, size: style.byteLength },
      image.createView({ dimension, mipLevelCount: 1 }),
    ]);
    const pass = this.beginPass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group, [queue.stage(new Uint8Array(style.buffer))]);
    pass.draw(6 * quadCount);
    pass.end();
    queue.beforeSubmit.add(this.present);
  }
}

export function createSurface(context: Context, canvas: HTMLCanvasElement, alpha: boolean): DeviceSurface {
  const screen = canvas.getContext('webgpu');
  if (!screen) throw new DownlevelError('unavailable', 'the browser gave no WebGPU canvas to draw on');
  const usage = flags.TEXTURE_COPY_DST | flags.TEXTURE_ATTACHMENT;
  const device = context.siteDevice ?? context.device;
  screen.configure({ device, format: FORMAT, usage, alphaMode: alpha ? 'premultiplied' : 'opaque' });
  return new WebGpuSurface(context, canvas, screen, alpha);
}
