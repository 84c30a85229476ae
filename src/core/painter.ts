// Draws a view's pictures, and keeps them through a resize or a loss. It is loaded with the first view, and runs in the queue.
import type { DownlevelError } from '../ir/errors.js';
import type { Fit } from './api/view.js';
import type { DeviceSurface, DeviceTexture, PointStyle, Rectangle } from './backend.js';
import type { Draft } from './checkpoint.js';
import type { Command } from './commands.js';
import type { Device } from './device.js';
import type { Resource } from './resource.js';
import type { Keepsake, Runtime } from './runtime.js';
import type { Taints } from './taint.js';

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

/** What a view knows of one frame's picture. */
export interface Picture {
  /** How many reads are waiting for it. */
  readers: number;
  /** Set if data that it shows turns out to be spoilt. */
  error?: DownlevelError;
}

/** A view as its caller sees it now, which may be ahead of the queue. */
export interface Stage {
  readonly fit: Fit;
  readonly alpha: boolean;
  canvas: HTMLCanvasElement;
  frame: Frame;
  picture: Picture;
  destroyed?: boolean;
  followSize(): void;
}

/** Enough to draw a picture on another device: its layers, or its pixels if their data has since changed. */
interface Memento {
  readonly frame: Frame;
  readonly picture?: Picture;
  readonly layers: readonly Layer[];
  error?: DownlevelError;
  pixels?: Uint8Array;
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

export class Painter implements Keepsake {
  /** Watches the canvas's size. */
  readonly observer: ResizeObserver;
  private device: Device;
  private surface?: DeviceSurface;
  private readonly fit: Fit;
  private picture?: Picture;
  /** The picture's layers, with the version of the data that each showed. One too many marks an overflow. */
  private layers: { layer: Layer; version: number }[] = [];
  /** A copy of a picture that can no longer be drawn from its layers. */
  private still?: { texture: DeviceTexture; frame: Frame };
  /** Why the picture cannot be trusted. */
  private error?: DownlevelError;
  /** The picture as of the start of the log. */
  private saved: Memento;
  private closed = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly stage: Stage,
    private frame: Frame,
    window: typeof globalThis,
  ) {
    this.device = runtime.selection.main;
    this.fit = stage.fit;
    this.saved = { frame, layers: [] };
    runtime.keepsakes.add(this);
    this.observer = new window.ResizeObserver(stage.followSize);
    this.watchSize();
  }

  /** Gets a surface if it has none, and draws the saved picture. */
  async open(): Promise<void> {
    const { device, stage, saved } = this;
    this.surface ??= await device.wait(() => device.backend.createSurface(stage.canvas, stage.alpha));
    this.start(saved.frame, saved.picture);
    this.error = saved.error;
    if (saved.pixels) {
      // No version is negative, so a resize scales these pixels.
      this.layers = saved.layers.map((layer) => ({ layer, version: -1 }));
      this.still = this.stillOf(saved.pixels, saved.frame);
      return this.scaleTo(saved.frame);
    }
    if (!saved.error) for (const layer of saved.layers) await this.add(layer);
  }

  /** Adds a layer to a picture, or with none, resizes it. */
  show(picture: Picture, frame: Frame, layer: Layer | undefined, again: boolean): void | Promise<void> {
    // After a loss, a picture that has been replaced and that nobody waits for is not drawn again.
    if (again && picture !== this.stage.picture && !picture.readers) return;
    if (picture !== this.picture) this.start(frame, picture);
    return layer ? this.add(layer) : this.resize(frame);
  }

  /** Hears that some data was not good after all. */
  taint(picture: Picture, layer: Layer | undefined, taints: Taints): void {
    if (!layer) return;
    const { resource } = layer;
    picture.error ??= taints.errorIn({ resource, regions: resource.levels.slice(0, 1) });
  }

  async read(): Promise<Uint8Array> {
    const error = this.error ?? this.picture?.error;
    if (error) throw error;
    return this.pixels();
  }

  save(): Draft | undefined {
    if (this.closed) return undefined;
    const memento = this.describe();
    const ready = this.stale && this.surface ? this.pixels().then((pixels) => (memento.pixels = pixels)) : undefined;
    return { ready, commit: () => (this.saved = memento) };
  }

  rewind(replay: boolean): Command | undefined {
    const { main } = this.runtime.selection;
    if (!replay && (this.closed || main === this.device)) return undefined;
    if (!replay && this.surface) this.saved = { ...this.describe(), error: this.stale ? this.device.lost : this.error };
    if (main !== this.device || !this.surface) {
      this.close();
      this.device = main;
      this.replaceCanvas();
    }
    this.closed = false;
    // A later recovery brings a command of its own.
    return { op: 'observe', run: (again) => (again ? undefined : this.open()) };
  }

  /** Frees what it holds on the device. A recovery may still need it, to answer a read. */
  close(): void {
    this.closed = true;
    this.layers = [];
    this.dropStill();
    if (this.usable) this.surface!.destroy();
    this.surface = undefined;
  }

  retire(): void {
    this.runtime.keepsakes.delete(this);
  }

  private get usable(): boolean {
    return !!this.surface && !this.device.lost;
  }

  /** Whether drawing its layers again would give another picture. */
  private get stale(): boolean {
    const { layers } = this;
    return layers.length > REMEMBERED_LAYERS || layers.some(({ layer, version }) => layer.resource.version !== version);
  }

  private start(frame: Frame, picture?: Picture): void {
    this.picture = picture;
    this.layers = [];
    this.error = undefined;
    this.dropStill();
    this.clear(frame);
  }

  private add(layer: Layer): void | Promise<void> {
    const { runtime, device } = this;
    const { resource } = layer;
    if (!this.usable) return;
    this.error ??= resource.spoiltBy(resource.levels.slice(0, 1));
    if (!resource.on(device)) return runtime.transfers!.move(resource, device).then(() => this.add(layer));
    if (this.layers.length <= REMEMBERED_LAYERS) this.layers.push({ layer, version: resource.version });
    this.dropStill();
    this.device.guard(() => this.draw(layer));
  }

  /** Draws the layers again if their data is unchanged, and otherwise scales a copy of the picture. */
  private resize(frame: Frame): void | Promise<void> {
    if (!this.usable) return;
    if (this.stale) return this.scaleTo(frame);
    const { layers, error } = this;
    this.start(frame, this.picture);
    this.error = error;
    return layers.reduce<void | Promise<void>>(
      (before, { layer }) => (before ? before.then(() => this.add(layer)) : this.add(layer)),
      undefined,
    );
  }

  private watchSize(): void {
    this.observer.disconnect();
    if (!this.stage.destroyed) this.observer.observe(this.stage.canvas);
  }

  /** A canvas keeps its first kind of context for ever, so each device gets a new one. */
  private replaceCanvas(): void {
    const { stage } = this;
    const old = stage.canvas;
    stage.canvas = old.cloneNode() as HTMLCanvasElement;
    old.replaceWith(stage.canvas);
    this.watchSize();
  }

  private describe(): Memento {
    const { frame, picture, error } = this;
    return { frame, picture, error, layers: this.layers.map(({ layer }) => layer) };
  }

  private pixels(): Promise<Uint8Array> {
    return this.device.confirm(() => this.surface!.read());
  }

  private clear(frame: Frame): void {
    this.frame = frame;
    if (this.usable) this.device.guard(() => this.surface!.clear(frame.width, frame.height));
  }

  private draw({ resource, points }: Layer): void {
    const { device, frame } = this;
    const surface = this.surface!;
    if (!points) surface.drawTexture(resource.on(device)!, place(resource.shape!.size, this.fit, frame));
    else if (points.count)
      surface.drawPoints(resource.on(device)!, { ...points, size: points.size * frame.pixelRatio });
  }

  private async scaleTo(frame: Frame): Promise<void> {
    this.still ??= this.stillOf(await this.pixels(), this.frame);
    // The copy moves and scales as the picture's first texture would have.
    const size = this.layers.find(({ layer }) => !layer.points)?.layer.resource.shape!.size;
    const old = this.still.frame;
    const [from, to] = [place(size, this.fit, old), place(size, this.fit, frame)];
    const [scaleX, scaleY] = [to.width / from.width, to.height / from.height];
    this.clear(frame);
    const { texture } = this.still;
    const [x, y] = [to.x - from.x * scaleX, to.y - from.y * scaleY];
    this.device.guard(() =>
      this.surface!.drawTexture(texture, { x, y, width: old.width * scaleX, height: old.height * scaleY }),
    );
  }

  private stillOf(pixels: Uint8Array, frame: Frame): { texture: DeviceTexture; frame: Frame } {
    const size = [frame.width, frame.height, 1] as const;
    return this.device.guard(() => {
      const texture = this.device.backend.createTexture({
        format: 'rgba8unorm',
        dimension: '2d',
        size,
        mipLevelCount: 1,
      });
      texture.write(pixels, { mipLevel: 0, origin: [0, 0, 0], size });
      return { texture, frame };
    });
  }

  private dropStill(): void {
    if (!this.device.lost) this.still?.texture.destroy();
    this.still = undefined;
  }
}
