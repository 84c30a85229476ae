// The public face of the engine. docs/api.md has the details.
import type { DownlevelError } from '../../ir/errors.js';
import type { BackendName } from '../backend.js';
import type { Hazard, Mismatch, Verdict } from '../verification-types.js';
import type { Kernel, KernelOptions } from './kernel.js';
import type {
  Buffer,
  Bytes,
  ImageTextureDescriptor,
  Sampler,
  SamplerDescriptor,
  Texture,
  TextureDescriptor,
  TextureFormat,
  TextureSource,
  TypedArray,
} from './resources.js';
import type { SharedBuffer, SharedTexture, WebGpuObject } from './sharing.js';
import type { BindingsOf, EntryPointOf, OverridesOf } from './typed.js';
import type { View, ViewOptions } from './view.js';

/** What `createEngine` takes. An unknown key is an `'argument'` error. */
export interface EngineOptions {
  /** `'auto'` (the default), one backend to force, or a list to try in that order. */
  backend?: 'auto' | BackendName | readonly BackendName[];
  /**
   * `true` is test mode, which checks each dispatch against the CPU reference. `'first'` checks a sample of each
   * kernel's first dispatch, and moves to the next backend if that is wrong.
   */
  verify?: boolean | 'first';
  /** `false` takes no checkpoints, so what a lost device had computed is spoilt. The default is `true`. */
  recover?: boolean;
  /**
   * How many iterations one invocation may spend, in all, in loops that are not proved finite: from 1 to 2³² − 1, or
   * `Infinity`. The default is 2²⁴.
   */
  loopBudget?: number;
  /**
   * How many bytes all buffers and textures may hold together, or `Infinity`. The default is 1 GiB, or a quarter of
   * `navigator.deviceMemory` if that is less.
   */
  memoryBudget?: number;
  /** `false` ignores `?backend=` and `?crosscheck=` in the page's URL. */
  urlFlags?: boolean;
  /** `true` times every kernel, for `engine.timings()`. It slows dispatches down. */
  timing?: boolean;
  /** The site's own `GPUDevice`. The engine computes on it, and never destroys it. */
  device?: WebGpuObject<'GPUDevice'>;
  /** The site's own WebGL2 context. The engine computes on it, and leaves its state as it found it. */
  context?: WebGL2RenderingContext;
  /** An abort rejects the creation with `'destroyed'`, or destroys the engine. */
  signal?: AbortSignal;
  /**
   * For debugging: `false` makes backends use their general method alone, which is slower and gives the same results.
   * Which optimisations it turns off may change.
   */
  shortcuts?: boolean;
}

/**
 * What became of one backend that was tried.
 * @unstable
 */
export interface BackendReport {
  /** The one that was tried. */
  readonly backend: BackendName;
  /** Names its device. Absent if the backend could not start. */
  readonly device?: string;
  /** Whether the engine uses it. */
  readonly taken: boolean;
  /** Why it was taken or passed over. */
  readonly reason: string;
}

/** The payload of `'backendchange'`. */
export interface BackendChange {
  /** The backend that was in use. */
  readonly from: BackendName;
  /** The backend in use now. */
  readonly to: BackendName;
  /** Why, in words for people. */
  readonly reason: string;
}

/** A texture that differs from the reference's: its first layer, in the level that was bound. */
export interface TextureDifference {
  /** The name of the WGSL variable. */
  readonly binding: string;
  /** The format of both pictures. */
  readonly format: TextureFormat;
  /** In texels. */
  readonly width: number;
  /** In texels. */
  readonly height: number;
  /** The reference's bytes. */
  readonly expected: Uint8Array;
  /** The device's bytes. */
  readonly actual: Uint8Array;
}

/** One dispatch that test mode has checked. */
export interface CheckedDispatch {
  /** The kernel that was dispatched. */
  readonly kernel: Kernel;
  /** The name of its entry point. */
  readonly entryPoint: string;
  /** Where it ran. */
  readonly backend: BackendName;
  /** What the check found. */
  readonly verdict: Verdict;
  /** How many of the kernel's dispatches since its last verdict went unchecked, to keep the page interactive. */
  readonly skipped: number;
  /** Present if the mismatch is in a texture. */
  readonly texture?: TextureDifference;
}

/** Where one kernel's time went on one backend. Times are totals, in milliseconds. */
export interface KernelTiming {
  /** The kernel that was timed. */
  readonly kernel: Kernel;
  /** The name of its entry point. */
  readonly entryPoint: string;
  /** Where it ran. */
  readonly backend: BackendName;
  /** What measured `compute`. The other times are always the host's. */
  readonly clock: 'gpu' | 'host';
  /** How many dispatches `compute` covers. */
  readonly dispatches: number;
  /** What `engine.kernel` took. */
  readonly compile: number;
  /** What those dispatches took. */
  readonly compute: number;
  /** Reading the resources that it was the last kernel to write, less the wait for earlier work. */
  readonly readBack: number;
}

/** Each event's payload, by the name that `engine.on` takes. */
export interface EngineEvents {
  /** Queued work has failed. It is logged if nobody listens. */
  error: DownlevelError;
  /** A device has been lost: emitted at every loss. It is a warning if nobody listens. */
  lost: DownlevelError;
  /** Nothing is left to recover on. It is a warning if nobody listens. */
  failed: DownlevelError;
  /** `engine.backend` has changed. It is a warning if nobody listens. */
  backendchange: BackendChange;
  /** A check has found a difference. It is logged if nobody listens. */
  mismatch: Mismatch;
  /** Test mode has found a fault in a kernel. It is logged if nobody listens. */
  hazard: Hazard;
  /** A dispatch has been checked. It comes before that dispatch's `'mismatch'` or `'hazard'`. */
  verdict: CheckedDispatch;
}

/** The largest resources that the backend in use can make. */
export interface EngineLimits {
  /** In bytes, and at most `memoryBudget`. */
  readonly maxBufferSize: number;
  /** The greatest width and height of a 2D texture, in texels. */
  readonly maxTextureSize: number;
}

/** What a device is good at, for choosing among algorithms. Every kernel runs everywhere, whatever these say. */
export interface EngineAbilities {
  /** Stores to any address, atomics and barriers are native. On WebGL2 they take extra passes. */
  readonly nativeScatter: boolean;
  /** Kernels run on a real GPU, which needs thousands of invocations to be busy, and not on a CPU. */
  readonly gpuHardware: boolean;
}

/** A device and its one queue. Writes, dispatches, draws and reads take effect in call order. */
export interface Engine {
  /** The backend in use now. */
  readonly backend: BackendName;
  /** Those of the backend in use now. */
  readonly limits: EngineLimits;
  /** Those of the backend in use now. */
  readonly abilities: EngineAbilities;
  /** Each backend that was tried, and why it was taken or passed over. */
  readonly report: readonly BackendReport[];
  /** Compiles WGSL, or finds it in the cache, and settles where it runs. Bad WGSL rejects with `'compile'`. */
  kernel<Source extends string, EntryPoint extends EntryPointOf<Source> = EntryPointOf<Source>>(
    wgsl: Source,
    options?: KernelOptions<EntryPoint, OverridesOf<Source>>,
  ): Promise<Kernel<BindingsOf<Source, EntryPoint>>>;
  /** Makes a buffer with a copy of `data`, which reads back as the same class of array. */
  buffer<Data extends TypedArray>(data: Data): Buffer<Data>;
  /** Makes a buffer of that many zero bytes, or with a copy of raw bytes. */
  buffer(byteLength: number | ArrayBufferLike | DataView): Buffer<Uint8Array>;
  /** Makes a buffer from any of those. One that is too large throws `'limit'`. */
  buffer(contents: number | Bytes): Buffer;
  /** Makes a texture from a picture, at the picture's own size and not premultiplied. */
  texture(source: TextureSource | ImageTextureDescriptor): Texture<'rgba8unorm'>;
  /** Makes a texture, which is zeroed unless it is given `data`. One that is too large throws `'limit'`. */
  texture<Format extends TextureFormat>(descriptor: TextureDescriptor<Format>): Texture<Format>;
  /** Makes a sampler, which needs no destroying. */
  sampler(descriptor?: SamplerDescriptor): Sampler;
  /** Appends a canvas that fills `element`, to draw on straight from device memory. */
  view(element: Element, options?: ViewOptions): View;
  /** Makes a copy on the adopted device or context, for the site's renderer to draw. Its `update` refreshes it. */
  share(buffer: Buffer): SharedBuffer;
  /** The same for a 2D texture with one layer and one mip level. */
  share(texture: Texture): SharedTexture;
  /**
   * Calls back on each animation frame, with its time in milliseconds, skipping frames while the device is busy or a
   * promise that the callback returned is pending. Returns a function that stops it.
   */
  loop(callback: (time: number) => unknown): () => void;
  /** Waits for the work queued before this call, and its checks. Rejects if any has failed since the last `finish`. */
  finish(): Promise<void>;
  /**
   * Waits for the work queued so far, and gives the totals since the last call: one entry for each kernel that did
   * anything, on each backend that it used. Without `timing: true` it rejects with `'argument'`.
   */
  timings(): Promise<KernelTiming[]>;
  /** Adds a listener, which never runs inside one of your own calls. Returns a function that unsubscribes. */
  on<Name extends keyof EngineEvents>(event: Name, listener: (payload: EngineEvents[Name]) => void): () => void;
  /**
   * Releases everything, stops loops, removes canvases and rejects pending promises with `'destroyed'`. It emits
   * nothing, and may be called twice.
   */
  destroy(): void;
}
