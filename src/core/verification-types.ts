// What the engine hands to test mode, and what comes back.
import type { DownlevelError } from '../ir/errors.js';
import type { Global, Triple } from '../ir/nodes.js';
import type { SamplerBinding, TextureShape } from './backend.js';

/** A copy of what is bound: a buffer's bound range, or a texture's bound levels, with `shape` describing just those. */
export type HostBinding =
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  | { readonly kind: 'texture'; readonly shape: TextureShape; readonly levels: Uint8Array[] }
  | SamplerBinding;

export type Snapshot = ReadonlyMap<Global, HostBinding>;

/** Overrides test mode's automatic judgement of one kernel. */
export interface VerifyOptions {
  /** The absolute difference allowed in each float, in place of its bound. A value with no bound stays inconclusive. */
  tolerance?: number;
  /** The fraction of a binding's values that may differ, from 0 to 1. */
  outliers?: number;
  /** Compares every output, or the named ones, without regard to the order of their elements. */
  unordered?: boolean | string[];
  /** The fraction of workgroups to replay, from 0 to 1, chosen afresh for each dispatch. */
  sample?: number;
}

/** One invocation, at one place in the source. */
export interface HazardSite {
  /** Its `global_invocation_id`. */
  invocation: Triple;
  /** Counted from 1. */
  line: number;
  /** Counted from 1. */
  column: number;
}

/** A difference between the device's result and the reference's. */
export interface Mismatch extends DownlevelError {
  /** The name of the WGSL variable. */
  binding: string;
  /** The 32-bit word within a buffer's bound range, or the channel within a texture's bound level. */
  index: number;
  /** The value as WGSL would name it, such as `particles[17].velocity.y`. */
  path: string;
  /** The reference's value, by the binding's own type. For an 8-bit normalised channel, it is the stored number. */
  expected: number;
  /** The device's value, likewise. */
  actual: number;
  /** How far from `expected` the value was allowed to be. */
  bound: number;
  /** How many other values of the binding differ. */
  others: number;
  /** The `global_invocation_id` that wrote the value, at `line`. Absent if the reference left the value alone. */
  invocation?: Triple;
}

/** Only a `'race'` or an `'endless-loop'` fails a dispatch. The others are warnings. */
export type HazardKind =
  'race' | 'same-value-race' | 'atomic-order' | 'out-of-bounds' | 'nan' | 'infinity' | 'endless-loop';

/** A fault in a kernel, found by test mode. One stands for all of its kind on its line. */
export interface Hazard extends DownlevelError, HazardSite {
  /** What went wrong. */
  kind: HazardKind;
  /** Counted from 1. */
  line: number;
  /** Counted from 1. */
  column: number;
  /** Only an error fails the dispatch. */
  severity: 'error' | 'warning';
  /** How many times it happened. */
  count: number;
  /** The WGSL variable, where one is concerned. */
  binding?: string;
  /** In a race, the other access. */
  other?: HazardSite;
}

/** What test mode made of one dispatch. */
export interface Verdict {
  /** A difference, if there was one. After a race or an endless loop there is nothing to compare with. */
  readonly mismatch?: Mismatch;
  /** Errors first, then by line. */
  readonly hazards: readonly Hazard[];
  /** What fails the dispatch: the first hazard that is an error, or else the mismatch. */
  readonly failure?: Hazard | Mismatch;
  /** How many of the values that the reference wrote were judged. */
  readonly checked: number;
  /** How many more hang on a comparison within rounding error or on the order of atomics: neither passed nor failed. */
  readonly inconclusive: number;
  /** The fraction of the workgroups that was replayed. */
  readonly sampled: number;
  /** With a mismatch, the reference's bytes of that binding. What a sample did not cover is as the device left it. */
  readonly expected?: Uint8Array;
}
