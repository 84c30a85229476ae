// The public face of kernels. docs/api.md has the details.
import type { Access } from '../../ir/types.js';
import type { BackendName, Explanation } from '../backend.js';
import type { VerifyOptions } from '../verification-types.js';
import type { Buffer, BufferRange, Bytes, Sampler, Texture, TextureView } from './resources.js';

/** `override` values, by name or by `@id`. */
export type Constants = Readonly<Record<string, number | boolean>>;

/** What `engine.kernel` takes beside the source. */
export interface KernelOptions<EntryPoint extends string = string, Overrides = Constants> {
  /** Needed when the module has more than one compute entry point. */
  entryPoint?: EntryPoint;
  /** `override` values, as numbers or booleans, by name or by `@id`. */
  constants?: Overrides;
  /**
   * Hands WebGPU the source as written. Without it, on every backend, an out-of-bounds read gives zero and an
   * out-of-bounds write is dropped.
   */
  unchecked?: boolean;
  /** A boolean turns test mode on or off for this kernel. An object says how to judge it when test mode is on. */
  verify?: boolean | VerifyOptions;
  /** Replaces the engine's `loopBudget`. An unchecked kernel has none. */
  loopBudget?: number;
}

/** A number for a scalar, a flat array for a vector or matrix, an array for an array, an object for a struct. */
export type PlainValue = number | ArrayLike<number> | readonly PlainValue[] | object;

/** What one WGSL variable can be bound to. */
export type BindingValue = Buffer | BufferRange | Texture | TextureView | Sampler | PlainValue;

/** What a dispatch binds, keyed by WGSL variable name. */
export type Bindings = Readonly<Record<string, BindingValue | undefined>>;

/** `x`, or `[x, y?, z?]`. */
export type Extent = number | readonly number[];

/**
 * How much to run. `workgroups` is a count of workgroups. `threads` is the exact count of invocations: for a kernel
 * with barriers, or an unchecked one, it must be a multiple of the workgroup size. `indirect` holds three `u32` counts
 * of workgroups, and as a range may start at any multiple of 4.
 */
export type DispatchSize = { workgroups: Extent } | { threads: Extent } | { indirect: Buffer | BufferRange };

/** A variable that a kernel uses. */
export interface BindingInfo {
  /** Its name in the WGSL, which is its key in a dispatch. */
  readonly name: string;
  /** Its `@group`. */
  readonly group: number;
  /** Its `@binding`. */
  readonly binding: number;
  /** What it takes. */
  readonly kind: 'storage' | 'uniform' | 'texture' | 'sampler';
  /** What the kernel may do with it. */
  readonly access: Access;
  /** Its type, as WGSL spells it. */
  readonly type: string;
}

/** Where a buffer variable's values lie. Every figure is in bytes. */
export interface BindingLayout {
  /** Between the elements of the variable's array, or of the runtime-sized array that ends it. Otherwise, its size. */
  readonly stride: number;
  /** The size of a buffer whose runtime-sized array has `count` elements, 1 by default. Other types ignore `count`. */
  byteLength(count?: number): number;
  /** Where a member, element or component starts, such as `'particles[0].color'`. The variable's name is optional. */
  offsetOf(path: string): number;
  /** Lays out a plain value, with its padding. */
  pack(value: PlainValue): Uint8Array;
  /** The reverse of `pack`. */
  unpack<Value = PlainValue>(bytes: Bytes): Value;
}

/**
 * How a kernel runs.
 * @unstable
 */
export interface KernelExplanation extends Explanation {
  /** Where it runs. */
  readonly backend: BackendName;
}

/** One compiled entry point. `Takes` is narrower for a source that the bundler plugin has typed. */
export interface Kernel<Takes = Bindings> {
  /** Where it runs. That may differ from `engine.backend`, and may change at a dispatch. */
  readonly backend: BackendName;
  /** The variables that the entry point uses, in source order. */
  readonly bindings: readonly BindingInfo[];
  /** Its `@workgroup_size`, along x, y and z. */
  readonly workgroupSize: readonly [number, number, number];
  /** Queues the work and returns at once. Plain values are captured at the call. */
  dispatch(bindings: Takes, size: DispatchSize): void;
  /** Counts the padding of the buffer variable with this name. */
  layout(name: string): BindingLayout;
  /** Gives its passes, its generated code, why any slow path is taken, and any trip through the host. */
  explain(): KernelExplanation;
}
