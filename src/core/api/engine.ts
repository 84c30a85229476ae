// The public face of the engine. docs/api.md has the details.
import type { DownlevelError } from '../../ir/errors.js';
import type { BackendName, Limits } from '../backend.js';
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
import type { BindingsOf, EntryPointOf, OverridesOf } from './typed.js';
import type { View, ViewOptions } from './view.js';

export interface EngineOptions {
  /** `'auto'` (the default), one backend to force, or a list to try in that order. */
  backend?: 'auto' | BackendName | readonly BackendName[];
  /**
   * `true` is test mode, which checks each dispatch against the CPU reference. `'first'` checks a sample of each
   * kernel's first dispatch, and moves to the next backend if that is wrong.
   */
  verify?: boolean | 'first';
  /** `false` takes no checkpoints, so what a lost device had computed is spoilt. */
  recover?: boolean;
  /** How many iterations an invocation may spend in loops that are not proved finite. The default is 2²⁴. */
  loopBudget?: number;
  /** How many bytes all buffers and textures may hold together. The default is 1 GiB, or less on a small device. */
  memoryBudget?: number;
  /** `false` ignores `?backend=` and `?crosscheck=` in the page's URL. */
  urlFlags?: boolean;
  /** `true` times every kernel, for `engine.timings()`. It slows dispatches down. */
  timing?: boolean;
  /** An abort cancels creation, or destroys the engine. */
  signal?: AbortSignal;
  /** For debugging: `false` makes backends use their general method alone. It is slower, with the same results. */
  shortcuts?: boolean;
}

/** What became of one backend. It is for people, and its shape may change between versions. */
export interface BackendReport {
  readonly backend: BackendName;
  /** Absent if the backend could not start. */
  readonly device?: string;
  readonly taken: boolean;
  readonly reason: string;
}

export interface BackendChange {
  readonly from: BackendName;
  readonly to: BackendName;
  readonly reason: string;
}

/** A texture that differs from the reference's: its first layer, in the level that was bound. */
export interface TextureDifference {
  readonly binding: string;
  readonly format: TextureFormat;
  readonly width: number;
  readonly height: number;
  readonly expected: Uint8Array;
  readonly actual: Uint8Array;
}

/** One dispatch that test mode has checked. */
export interface CheckedDispatch {
  readonly kernel: Kernel;
  readonly entryPoint: string;
  readonly backend: BackendName;
  readonly verdict: Verdict;
  /** How many of the kernel's dispatches since its last verdict went unchecked, to keep the page interactive. */
  readonly skipped: number;
  /** Present if the mismatch is in a texture. */
  readonly texture?: TextureDifference;
}

/** Where one kernel's time went on one backend. Times are totals, in milliseconds. */
export interface KernelTiming {
  readonly kernel: Kernel;
  readonly entryPoint: string;
  readonly backend: BackendName;
  /** What measured `compute`. The other times are always the host's. */
  readonly clock: 'gpu' | 'host';
  /** How many dispatches `compute` covers. */
  readonly dispatches: number;
  /** What `engine.kernel` took. */
  readonly compile: number;
  readonly compute: number;
  /** Reading the resources that it was the last kernel to write, less the wait for earlier work. */
  readonly readBack: number;
}

/** Each event's payload. */
export interface EngineEvents {
  /** Queued work has failed. */
  error: DownlevelError;
  /** A device has been lost. */
  lost: DownlevelError;
  /** Nothing is left to recover on. */
  failed: DownlevelError;
  backendchange: BackendChange;
  mismatch: Mismatch;
  hazard: Hazard;
  verdict: CheckedDispatch;
}

/** What a device is good at, for choosing among algorithms. Every kernel runs everywhere, whatever these say. */
export interface Abilities {
  /** Stores to any address, atomics and barriers are native. On WebGL2 they take extra passes. */
  readonly nativeScatter: boolean;
  /** Kernels run on a real GPU, which needs thousands of invocations to be busy, and not on a CPU. */
  readonly gpuHardware: boolean;
}

export interface Engine {
  /** The backend in use now. */
  readonly backend: BackendName;
  readonly limits: Limits;
  readonly abilities: Abilities;
  /** Each backend that was tried, and why it was taken or passed over. */
  readonly report: readonly BackendReport[];
  /** Compiles WGSL, or finds it in the cache, and settles where it runs. */
  kernel<Source extends string, EntryPoint extends EntryPointOf<Source> = EntryPointOf<Source>>(
    wgsl: Source,
    options?: KernelOptions<EntryPoint, OverridesOf<Source>>,
  ): Promise<Kernel<BindingsOf<Source, EntryPoint>>>;
  buffer<Data extends TypedArray>(data: Data): Buffer<Data>;
  buffer(byteLength: number | ArrayBufferLike | DataView): Buffer<Uint8Array>;
  buffer(contents: number | Bytes): Buffer;
  texture(source: TextureSource | ImageTextureDescriptor): Texture<'rgba8unorm'>;
  texture<Format extends TextureFormat>(descriptor: TextureDescriptor<Format>): Texture<Format>;
  sampler(descriptor?: SamplerDescriptor): Sampler;
  view(element: Element, options?: ViewOptions): View;
  /**
   * Calls back on each animation frame, with its time in milliseconds, skipping frames while the device is busy or a
   * promise that the callback returned is pending. Returns a function that stops it.
   */
  loop(callback: (time: number) => unknown): () => void;
  /** Waits for the work queued before this call. Rejects if any has failed since the last `finish`. */
  finish(): Promise<void>;
  /** Waits for the work queued so far, and gives the times since the last call. It needs `timing: true`. */
  timings(): Promise<KernelTiming[]>;
  /** Returns a function that unsubscribes. */
  on<Name extends keyof EngineEvents>(event: Name, listener: (payload: EngineEvents[Name]) => void): () => void;
  /** Releases everything, and rejects pending promises with `'destroyed'`. */
  destroy(): void;
}
