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
  /** Its place in the WGSL, counted from 1. */
  readonly line?: number;
  /** Its place in that line, counted from 1. */
  readonly column?: number;
  /** The WGSL variable, where one is concerned. */
  readonly binding?: string;
  /** Of a JavaScript exception: the first line of its stack that is in no library. */
  readonly origin?: string;
  /** Of a mismatch: the value as WGSL would name it. */
  readonly path?: string;
  /** Of a mismatch: the reference's value. */
  readonly expected?: number;
  /** Of a mismatch: the device's value. */
  readonly actual?: number;
}

/** How much of one kernel's work was checked. */
export interface KernelSummary {
  /** The entry point and its bindings, such as `main(positions, params)`, with a number if another has the same. */
  readonly name: string;
  /** Where it ran. */
  readonly backend: BackendName;
  /** How many dispatches were checked. */
  readonly dispatches: number;
  /** How many of those failed. */
  readonly failed: number;
  /** How many more were left unchecked. */
  readonly skipped: number;
  /** How many values were judged. */
  readonly checked: number;
  /** How many more could not be. */
  readonly inconclusive: number;
  /** The mean fraction of a checked dispatch's workgroups that was replayed. */
  readonly sampled: number;
}

/** One backend, under one profile or none. */
export interface Run<Result = unknown> {
  /** The backend that was asked for. */
  readonly backend: BackendName;
  /** The device profile that it ran under. */
  readonly profile?: string;
  /** Names the device, for people. */
  readonly device?: string;
  /**
   * `'failed'` includes running no dispatch. `'inconclusive'`: dispatches ran, but no value could be judged.
   * `'skipped'`: the backend could not start.
   */
  readonly status: 'passed' | 'failed' | 'inconclusive' | 'skipped';
  /** Why it was skipped. */
  readonly reason?: string;
  /** How much of each kernel's work was checked. */
  readonly kernels: readonly KernelSummary[];
  /** One for each kind, kernel and line. */
  readonly findings: readonly Finding[];
  /** What the function returned, or a kernel's outputs. Absent if the run did not get that far. */
  readonly result?: Result;
}

/** What a cross-check found, as plain data that survives JSON. */
export interface Report<Result = unknown> {
  /** Whether no run failed and at least one passed. */
  readonly ok: boolean;
  /** One for each backend, and one more for each profile on it. */
  readonly runs: readonly Run<Result>[];
}
