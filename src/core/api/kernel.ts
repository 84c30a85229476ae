// The public face of kernels. docs/api.md has the details.
import type { Access } from '../../ir/types.js';
import type { BackendName, Explanation } from '../backend.js';
import type { VerifyOptions } from '../verification-types.js';
import type { Buffer, BufferRange, Bytes, Sampler, Texture, TextureView } from './resources.js';

/** `override` values, by name or by `@id`. */
export type Constants = Readonly<Record<string, number | boolean>>;

export interface KernelOptions<EntryPoint extends string = string, Overrides = Constants> {
  /** Needed when the module has more than one compute entry point. */
  entryPoint?: EntryPoint;
  constants?: Overrides;
  /** Waives the defined result of out-of-bounds access, and hands WebGPU the source as written. */
  unchecked?: boolean;
  /** A boolean turns test mode on or off for this kernel. An object says how to judge it when test mode is on. */
  verify?: boolean | VerifyOptions;
  /** Replaces the engine's `loopBudget`. An unchecked kernel has none. */
  loopBudget?: number;
}

/** A number for a scalar, a flat array for a vector or matrix, an array for an array, an object for a struct. */
export type PlainValue = number | ArrayLike<number> | readonly PlainValue[] | object;

export type BindingValue = Buffer | BufferRange | Texture | TextureView | Sampler | PlainValue;

/** Keyed by WGSL variable name. */
export type Bindings = Readonly<Record<string, BindingValue | undefined>>;

/** `x`, or `[x, y?, z?]`. */
export type Extent = number | readonly number[];

export type DispatchSize = { workgroups: Extent } | { threads: Extent } | { indirect: Buffer | BufferRange };

/** A variable that a kernel uses. */
export interface BindingInfo {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly kind: 'storage' | 'uniform' | 'texture' | 'sampler';
  readonly access: Access;
  /** As WGSL spells it. */
  readonly type: string;
}

/** Where a buffer variable's values lie. Every figure is in bytes. */
export interface Layout {
  /** Between the elements of the variable's array, or of the runtime-sized array that ends it. Otherwise, its size. */
  readonly stride: number;
  /** The size of a buffer whose runtime-sized array has `count` elements (1 by default). */
  byteLength(count?: number): number;
  /** Takes a path such as `'particles[0].color'`, with or without the variable's own name in front. */
  offsetOf(path: string): number;
  pack(value: PlainValue): Uint8Array;
  unpack<Value = PlainValue>(bytes: Bytes): Value;
}

/** For people: its shape may change between versions. */
export interface KernelExplanation extends Explanation {
  readonly backend: BackendName;
}

/** `Takes` is narrower for a source that the bundler plugin has typed. */
export interface Kernel<Takes = Bindings> {
  /** Where this kernel runs. */
  readonly backend: BackendName;
  /** The variables that the entry point uses, in source order. */
  readonly bindings: readonly BindingInfo[];
  readonly workgroupSize: readonly [number, number, number];
  /** Queues the work and returns at once. */
  dispatch(bindings: Takes, size: DispatchSize): void;
  layout(name: string): Layout;
  explain(): KernelExplanation;
}
