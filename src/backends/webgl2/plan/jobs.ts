// What a planner asks of the device.
import type { Memory } from '../../../ir/flat/expr.js';
import type { JobShape } from '../atomics/job.js';
import type { Repeat } from '../general/outline.js';
import type { Fetch } from '../parts.js';
import type { Ownership } from './owners.js';
import type { Passes } from './passes.js';

/** Stands for a scratch sheet, or for the results of an atomic. */
export interface Scratch {
  /** Set on the results of an append, which can be searched by value. */
  readonly isTicket?: boolean;
}

export interface ScratchChannel {
  readonly scratch: Scratch;
  readonly channel: number;
}

export type AtomicPlan = JobShape & {
  readonly memory: Memory;
  readonly results?: Scratch;
};

export interface PhaseJob {
  readonly job: 'phase';
  readonly passes: Passes;
  /** What the sheet numbers in `passes` stand for. */
  readonly sheets: readonly Scratch[];
  /** Their bounds are the addresses that each gather may change. */
  readonly ownerships: ReadonlyMap<Memory, Ownership>;
  readonly atomics: readonly AtomicPlan[];
  /** A rough count, for one invocation. */
  readonly operations: number;
  /** Whether the host knows a bound for every loop. If not, `operations` is only a guess. */
  readonly bounded: boolean;
  /** All other scratch may go once the phase is done. */
  readonly retained?: ReadonlySet<Scratch>;
}

export type Job =
  | { readonly job: 'chunk'; readonly groups: number; readonly slots: number }
  | PhaseJob
  | Fetch
  /** Asks whether the channel is set in any slot. */
  | ({ readonly job: 'poll'; readonly loop: Repeat } & ScratchChannel)
  | { readonly job: 'pause' };

/** The answer to a poll comes back through `next`. */
export type Jobs<Result = void> = Generator<Job, Result, boolean | undefined>;
