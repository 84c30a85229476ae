// What passes between `downlevel verify` and its agent in a page, frame or worker.
import type { Target } from '../../verify/report/report.js';
import type { Finding, KernelSummary } from '../../verify/report/types.js';

/** All that one agent knows so far. Each replaces the last. */
export interface Status {
  readonly kernels: readonly KernelSummary[];
  readonly findings: readonly Finding[];
  readonly engines: number;
  readonly device?: string;
  /** Why the backend could not start. */
  readonly unavailable?: string;
  /** Grows with each engine, each kernel, and each kernel's first verdict. */
  readonly progress: number;
  /** Whether an engine is starting or a kernel is compiling. */
  readonly busy: boolean;
}

export interface AgentGlobals {
  /** Set before the agent starts. */
  __downlevelTarget: Target;
  /** Takes a `Status` as JSON. */
  __downlevelSend(json: string): void;
  /** Waits for the work that is queued now, and sends the status. */
  __downlevelFinish(): Promise<void>;
}
