// What the engine asks of a backend.
//
// The engine has checked every argument, so a backend checks only its own limits. Commands (`write`, `read`, `clear`,
// `copyFrom`, `dispatch`, a surface's methods, `finish` and a resource's `destroy`) take effect in call order.
// A backend may use the bytes that it is given only until the call returns, or its promise settles.
import { DownlevelError, type ErrorCode } from '../ir/errors.js';
import type { Global, Program, Triple } from '../ir/nodes.js';
import type { StorageFormat } from '../ir/texture-formats.js';

/** The ways to run a kernel. `'cpu'` is the reference. */
export type BackendName = 'webgpu' | 'webgl2' | 'wasm' | 'cpu';

export interface Limits {
  readonly maxBufferSize: number;
  /** The greatest width and height of a 2D texture. */
  readonly maxTextureSize: number;
}

/** Offsets and lengths are multiples of 4 bytes. */
export interface DeviceBuffer {
  write(bytes: Uint8Array, byteOffset: number): void;
  /** Gives the bytes as of this call, in an array of their own. Later commands need not wait for it. */
  read(byteOffset: number, byteLength: number): Promise<Uint8Array>;
  clear(byteOffset: number, byteLength: number): void;
  /** `source` is another buffer. */
  copyFrom(source: DeviceBuffer, sourceOffset: number, byteOffset: number, byteLength: number): void;
  destroy(): void;
}

export interface TextureShape {
  readonly format: StorageFormat;
  readonly dimension: '1d' | '2d' | '3d';
  /** Width, height, and the depth of a 3D texture or the layer count of a 2D one. */
  readonly size: Triple;
  readonly mipLevelCount: number;
}

/** A box of texels in one mip level. Its bytes are tightly packed, by rows from the top, then by layers. */
export interface TextureRegion {
  readonly mipLevel: number;
  readonly origin: Triple;
  readonly size: Triple;
}

/** A picture that the browser holds. */
export type ImageSource = HTMLCanvasElement | OffscreenCanvas | HTMLImageElement | HTMLVideoElement | ImageBitmap;

export interface DeviceTexture {
  write(bytes: Uint8Array, region: TextureRegion): void;
  /**
   * Copies a whole image, as it is now and not premultiplied, into one layer of an `rgba8unorm` texture. Where a
   * backend lacks this, the engine reads the pixels and calls `write`.
   */
  writeImage?(image: ImageSource, region: TextureRegion): void;
  read(region: TextureRegion): Promise<Uint8Array>;
  destroy(): void;
}

/** What a sample outside the texture reads. */
export type AddressMode = 'clamp-to-edge' | 'repeat' | 'mirror-repeat';
/** How a sample between texels is taken. */
export type FilterMode = 'nearest' | 'linear';

/** As in WebGPU. One sampler is always the same object. */
export interface SamplerState {
  /** Along x. The default is `'clamp-to-edge'`. */
  readonly addressModeU: AddressMode;
  /** Along y. The default is `'clamp-to-edge'`. */
  readonly addressModeV: AddressMode;
  /** Along z. The default is `'clamp-to-edge'`. */
  readonly addressModeW: AddressMode;
  /** Within the first level. The default is `'nearest'`. */
  readonly magFilter: FilterMode;
  /** Within the levels past it. The default is `'nearest'`. */
  readonly minFilter: FilterMode;
  /** Between levels. The default is `'nearest'`. */
  readonly mipmapFilter: FilterMode;
  /** The lowest level of detail. The default is 0. */
  readonly lodMinClamp: number;
  /** The highest level of detail. The default is 32. */
  readonly lodMaxClamp: number;
}

/**
 * The offset is a multiple of 256. The range is the kernel's bounds. It is whole words, except that it may end halfway
 * through one for a program that enables halves, as may a plain value.
 */
export interface BufferBinding {
  readonly kind: 'buffer';
  readonly buffer: DeviceBuffer;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/** A uniform that was given as a plain value. */
export interface BytesBinding {
  readonly kind: 'bytes';
  readonly bytes: Uint8Array;
}

/** A storage texture binds one level. Other levels of the same texture may be bound beside it. */
export interface TextureBinding {
  readonly kind: 'texture';
  readonly texture: DeviceTexture;
  readonly baseMipLevel: number;
  readonly mipLevelCount: number;
}

export interface SamplerBinding {
  readonly kind: 'sampler';
  readonly sampler: SamplerState;
}

export type Binding = BufferBinding | BytesBinding | TextureBinding | SamplerBinding;

/** One entry for each of the program's globals that has a slot. */
export type Bindings = ReadonlyMap<Global, Binding>;

/**
 * `threads` is the exact count of invocations along each axis, never zero. Those past it in a last, ragged workgroup
 * do not run; `num_workgroups` is rounded up. `indirect` holds three u32 counts of workgroups.
 */
export type DispatchSize =
  { readonly threads: Triple } | { readonly indirect: DeviceBuffer; readonly byteOffset: number };

export interface Explanation {
  /** What a dispatch runs, with any generated code. */
  readonly passes: readonly { readonly name: string; readonly code?: string }[];
  /** Why a slow path is taken, and any trip that data makes through the host. */
  readonly notes: readonly string[];
}

/** Wraps whatever else a browser or a backend throws. */
export function toDownlevelError(cause: unknown, code: ErrorCode = 'unsupported'): DownlevelError {
  if (cause instanceof DownlevelError) return cause;
  // A RangeError is how JavaScript refuses an allocation.
  const error = new DownlevelError(cause instanceof RangeError ? 'limit' : code, String(cause));
  return Object.assign(error, { cause });
}

export function destroyedError(): DownlevelError {
  return new DownlevelError('destroyed', 'the engine has been destroyed');
}

/** A `'limit'` of one device, which a later backend may not have. A dispatch that fails with it moves there. */
export class DeviceLimitError extends DownlevelError {
  constructor(message: string) {
    super('limit', message);
  }
}

/** An error, or the promise of one whose wording has yet to be downloaded. The promise never rejects. */
export type LateError = DownlevelError | Promise<DownlevelError>;

export interface DeviceKernel {
  /**
   * A returned promise means that the dispatch needs the host again: the engine gives this backend no further command
   * until it settles. It may still create resources and compile kernels. A throw or a rejection fails the dispatch; with
   * `'unsupported'` it means that a shader made for these sizes did not link, and the outputs may be half written.
   *
   * `fail` reports a failure that shows only once the device has done the work, such as a loop's budget running out.
   * A backend calls it before any later `read` or `finish` resolves.
   */
  dispatch(bindings: Bindings, size: DispatchSize, fail?: (error: LateError) => void): void | Promise<void>;
  /**
   * Is asked before a dispatch that `wasm` could take instead, and usually gives nothing. A promise gives the reason
   * that `wasm` would be far cheaper, at most once, or else only means that the question must be put again.
   */
  adviseMove?(bindings: Bindings, size: DispatchSize): Promise<string | void> | undefined;
  explain(): Explanation;
}

/** The device's own clock. It times one dispatch after another, and holds none of them up. */
export interface DeviceTimer {
  start(): void;
  /** The milliseconds that the device spent on dispatches since `start`, unless it could not tell. */
  stop(): Promise<number | undefined>;
}

export interface CompileOptions {
  readonly unchecked: boolean;
  /** How many iterations an invocation may spend, in all, in loops that are not proved finite. Absent for no bound. */
  readonly loopBudget?: number;
  /** When false, use the general method alone. Results are the same either way: this is for tests and debugging. */
  readonly shortcuts: boolean;
  /** The caller's `override` values, which the program already has folded in. */
  readonly constants: Readonly<Record<string, number>>;
}

/** In pixels of the surface, from its top left corner. It may reach outside the surface. */
export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Round points with a hard edge, and never smaller than a pixel. Those outside 0 <= z <= w are not drawn. */
export interface PointStyle {
  readonly count: number;
  /** In bytes, like `offset` and a `color` that is a number. */
  readonly stride: number;
  readonly offset: number;
  /** How many f32s a position has, from 2 to 4. A missing z is 0 and a missing w is 1. */
  readonly components: number;
  readonly matrix: Float32Array;
  /** The diameter, in pixels of the surface. */
  readonly size: number;
  /** RGBA, not premultiplied, or the offset within each element of four such f32s. */
  readonly color: readonly number[] | number;
  /** `'alpha'` is source-over, `'add'` adds colour times alpha, and `'none'` replaces. */
  readonly blend: 'alpha' | 'add' | 'none';
}

/** A canvas to draw on. What is drawn shows by itself, and stays until the next `clear`. */
export interface DeviceSurface {
  /** Sizes the canvas and starts a new picture: transparent with `alpha`, and otherwise black. */
  clear(width: number, height: number): void;
  /**
   * Draws the first level and layer, nearest texel, as `textureLoad` gives it. Integers count as 255ths. With `alpha`
   * it goes over the picture by its own alpha, and otherwise it is opaque.
   */
  drawTexture(texture: DeviceTexture, target: Rectangle): void;
  drawPoints(buffer: DeviceBuffer, style: PointStyle): void;
  /** The picture as RGBA bytes, rows top first, not premultiplied. */
  read(): Promise<Uint8Array>;
  destroy(): void;
}

export interface Backend {
  readonly name: BackendName;
  /** Names the device, for people. */
  readonly device: string;
  /** Whether this is a GPU API drawn by the CPU. */
  readonly softwareRendered: boolean;
  readonly limits: Limits;
  /** New resources are zeroed. One that cannot fit throws `'limit'`. */
  createBuffer(byteLength: number): DeviceBuffer;
  createTexture(shape: TextureShape): DeviceTexture;
  /** Rejects with `'unsupported'` if this backend cannot run the program. */
  compile(program: Program, options: CompileOptions): Promise<DeviceKernel>;
  /** `canvas` is new, and has no context yet. */
  createSurface(canvas: HTMLCanvasElement, alpha: boolean): Promise<DeviceSurface>;
  createTimer?(): Promise<DeviceTimer | undefined>;
  /** Resolves when the device has done every earlier command. */
  finish(): Promise<void>;
  destroy(): void;
}

export interface BackendHooks {
  /**
   * The device has gone. Pending reads and `finish` calls reject with `'lost'`. It was `evicted` if the browser took it
   * to make room for another engine's.
   */
  onLost(error: DownlevelError, evicted?: boolean): void;
  /**
   * The device dropped some work, but is alive and will now take smaller steps. Nothing that it has computed since the
   * last `read` or `finish` that resolved can be trusted. A backend calls this before any later one resolves.
   */
  onCorrupt?(error: DownlevelError): void;
  /** A command failed after it had returned. */
  onError(error: DownlevelError): void;
}

/** Each backend's `index.ts` exports one, as `createBackend`. It rejects with `'unavailable'` and the reason. */
export type BackendFactory = (hooks: BackendHooks) => Promise<Backend>;
