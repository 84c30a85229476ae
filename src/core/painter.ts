// Draws a view's pictures, and keeps them through a resize. It is loaded with the first view, and runs in the queue.
import type { DownlevelError } from '../ir/errors.js';
import type { Fit } from './api/view.js';
import type { DeviceSurface, DeviceTexture, PointStyle, Rectangle } from './backend.js';
import type { Device } from './device.js';
import type { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

/** The size of a canvas, in its own pixels. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly pixelRatio: number;
}

/** One call of `draw`, or of `points`, whose size is still in CSS pixels. */
export interface Layer {
  readonly resource: Resource;
  readonly points?: PointStyle;
}

interface Settings {
  readonly fit: Fit;
  readonly alpha: boolean;
}

/** A picture with more layers than this is not drawn again after a resize, but scaled. */
const REMEMBERED_LAYERS = 64;

/** Where CSS `object-fit` puts a texture. With none, the whole frame. */
function place(size: readonly number[] | undefined, fit: Fit, frame: Frame): Rectangle {
  if (!size || fit === 'fill') return { x: 0, y: 0, width: frame.width, height: frame.height };
  const scales = [frame.width / size[0], frame.height / size[1]];
  const scale = {
    contain: Math.min(...scales),
    cover: Math.max(...scales),
    none: frame.pixelRatio,
    'scale-down': Math.min(...scales, frame.pixelRatio),
  }[fit];
  // Whole pixels keep pixel centres off the edges of texels, where backends could round differently.
  const [width, height] = size.map((side) => Math.round(side * scale) || 1);
  return { x: Math.floor((frame.width - width) / 2), y: Math.floor((frame.height - height) / 2), width, height };
}

export class Painter {
  private frame!: Frame;
  /** The picture's layers, with the version of the data that each showed. One too many marks an overflow. */
  private layers: { layer: Layer; version: number }[] = [];
  /** A copy of a picture that can no longer be drawn from its layers. */
  private still?: { texture: DeviceTexture; frame: Frame };
  /** Why the picture cannot be trusted. */
  private error?: DownlevelError;

  constructor(
    private readonly device: Device,
    private readonly surface: DeviceSurface,
    private readonly fit: Fit,
  ) {}

  start(frame: Frame): void {
    this.layers = [];
    this.error = undefined;
    this.dropStill();
    this.clear(frame);
  }

  add(layer: Layer): void | Promise<void> {
    const { resource } = layer;
    this.error ??= resource.spoiltBy(resource.levels.slice(0, 1));
    if (this.device.lost) return;
    if (!resource.on(this.device)) return resource.moveTo(this.device).then(() => this.add(layer));
    if (this.layers.length <= REMEMBERED_LAYERS) this.layers.push({ layer, version: resource.version });
    this.dropStill();
    this.draw(layer);
  }

  /** Draws the layers again if their data is unchanged, and otherwise scales a copy of the picture. */
  resize(frame: Frame): void | Promise<void> {
    const { layers } = this;
    if (this.device.lost) return;
    if (layers.length > REMEMBERED_LAYERS || layers.some(({ layer, version }) => layer.resource.version !== version)) {
      return this.scaleTo(frame);
    }
    this.clear(frame);
    for (const { layer } of layers) this.draw(layer);
  }

  async read(): Promise<Uint8Array> {
    if (this.error) throw this.error;
    return this.device.confirm(() => this.surface.read());
  }

  destroy(): void {
    this.layers = [];
    this.dropStill();
    this.surface.destroy();
  }

  private clear(frame: Frame): void {
    this.frame = frame;
    if (!this.device.lost) this.surface.clear(frame.width, frame.height);
  }

  private draw({ resource, points }: Layer): void {
    const { surface, device, frame } = this;
    if (!points) surface.drawTexture(resource.on(device)!, place(resource.shape!.size, this.fit, frame));
    else if (points.count)
      surface.drawPoints(resource.on(device)!, { ...points, size: points.size * frame.pixelRatio });
  }

  private async scaleTo(frame: Frame): Promise<void> {
    this.still ??= await this.copyPicture();
    // The copy moves and scales as the picture's first texture would have.
    const size = this.layers.find(({ layer }) => !layer.points)?.layer.resource.shape!.size;
    const old = this.still.frame;
    const [from, to] = [place(size, this.fit, old), place(size, this.fit, frame)];
    const [scaleX, scaleY] = [to.width / from.width, to.height / from.height];
    this.clear(frame);
    this.surface.drawTexture(this.still.texture, {
      x: to.x - from.x * scaleX,
      y: to.y - from.y * scaleY,
      width: old.width * scaleX,
      height: old.height * scaleY,
    });
  }

  private async copyPicture(): Promise<{ texture: DeviceTexture; frame: Frame }> {
    const { device, frame } = this;
    const bytes = await device.confirm(() => this.surface.read());
    const size = [frame.width, frame.height, 1] as const;
    const texture = device.backend.createTexture({ format: 'rgba8unorm', dimension: '2d', size, mipLevelCount: 1 });
    texture.write(bytes, { mipLevel: 0, origin: [0, 0, 0], size });
    return { texture, frame };
  }

  private dropStill(): void {
    this.still?.texture.destroy();
    this.still = undefined;
  }
}

export async function createPainter(
  runtime: Runtime,
  canvas: HTMLCanvasElement,
  { fit, alpha }: Settings,
  frame: Frame,
): Promise<Painter> {
  runtime.checkAlive();
  const device = runtime.selection.main;
  if (device.lost) throw device.lost;
  const painter = new Painter(device, await device.backend.createSurface(canvas, alpha), fit);
  runtime.checkAlive();
  painter.start(frame);
  return painter;
}
