// What the engine hands to test mode, and what comes back.
import type { DownlevelError } from '../ir/errors.js';
import type { Global } from '../ir/nodes.js';
import type { SamplerBinding, TextureShape } from './backend.js';

/** A copy of what is bound: a buffer's bound range, or a texture's bound levels, with `shape` describing just those. */
export type HostBinding =
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  | { readonly kind: 'texture'; readonly shape: TextureShape; readonly levels: Uint8Array[] }
  | SamplerBinding;

export type Snapshot = ReadonlyMap<Global, HostBinding>;

/** Overrides test mode's automatic judgement of one kernel. */
export interface VerifyOptions {
  /** The absolute difference allowed in each float. */
  tolerance?: number;
  /** The fraction of a binding's values that may differ, from 0 to 1. */
  outliers?: number;
  /** Compares every output, or the named ones, without regard to the order of their elements. */
  unordered?: boolean | string[];
  /** The fraction of each dispatch's workgroups to check, from 0 to 1. */
  sample?: number;
}

/** A difference between the device's result and the reference's. */
export interface Mismatch extends DownlevelError {
  /** The name of the WGSL variable. */
  binding: string;
  index: number;
  expected: number;
  actual: number;
}
