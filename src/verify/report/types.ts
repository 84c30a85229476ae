// What test mode found, as plain data that survives JSON. docs/test-runners.md has the details.
import type { BackendName } from '../../core/backend.js';
import type { HazardKind } from '../../core/verification-types.js';

/** Something wrong or doubtful. One stands for all that are like it, and has the details of the first. */
export interface Finding {
  /** An `'error'` is any other failure, and a `'notice'` any other warning. */
  readonly kind: 'mismatch' | HazardKind | 'error' | 'notice';
  /** Only an error fails a run. */
  readonly severity: 'error' | 'warning';
  /** With the line at fault and its carets, where there is one. */
  readonly message: string;
  /** How many times it was reported, at most once for each dispatch. */
  readonly count: number;
  /** The `name` of the kernel, where it is known. */
  readonly kernel?: string;
  readonly line?: number;
  readonly column?: number;
  readonly binding?: string;
  /** Of a JavaScript exception: the first line of its stack that is in no library. */
  readonly origin?: string;
  /** Of a mismatch. */
  readonly path?: string;
  readonly expected?: number;
  readonly actual?: number;
}

/** How much of one kernel's work was checked. */
export interface KernelSummary {
  /** The entry point and its bindings, such as `main(positions, params)`, with a number if another has the same. */
  readonly name: string;
  readonly backend: BackendName;
  /** How many dispatches were checked, how many of those failed, and how many more were left unchecked. */
  readonly dispatches: number;
  readonly failed: number;
  readonly skipped: number;
  /** How many values were judged, and how many more could not be. */
  readonly checked: number;
  readonly inconclusive: number;
  /** The mean fraction of a checked dispatch's workgroups that was replayed. */
  readonly sampled: number;
}

/** One backend, under one profile or none. */
export interface Run<Result = unknown> {
  readonly backend: BackendName;
  readonly profile?: string;
  readonly device?: string;
  /** `'inconclusive'`: dispatches ran, but no value could be judged. `'skipped'`: the backend could not start. */
  readonly status: 'passed' | 'failed' | 'inconclusive' | 'skipped';
  /** Why it was skipped. */
  readonly reason?: string;
  readonly kernels: readonly KernelSummary[];
  readonly findings: readonly Finding[];
  /** What the function returned, or a kernel's outputs. Absent if the run did not get that far. */
  readonly result?: Result;
}

export interface Report<Result = unknown> {
  /** Whether no run failed and at least one passed. */
  readonly ok: boolean;
  readonly runs: readonly Run<Result>[];
}
