// Runs a source on each backend in turn.
import { DownlevelError, type BackendName } from 'downlevel';
import { isSoftwareGpu } from '../../shared/backends.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { Engines } from './engines.js';
import { runTrial, type Trial } from './trial.js';

/**
 * The reference comes first, and the others run only if it finishes. It can be stopped at any moment, whereas a GPU that
 * is given endless work can freeze the whole screen.
 */
export const RUN_ORDER: readonly BackendName[] = ['cpu', 'wasm', 'webgl2', 'webgpu'];

export type Outcome =
  | { readonly state: 'waiting' | 'skipped' | 'stopped' }
  | { readonly state: 'running'; readonly step: number }
  | { readonly state: 'unavailable' | 'failed'; readonly error: unknown }
  | { readonly state: 'done'; readonly trial: Trial; readonly isSoftwareGpu: boolean };

export interface Run {
  readonly source: string;
  readonly outcomes: Record<BackendName, Outcome>;
  plan?: Plan;
  /** Why there is no plan. */
  error?: unknown;
  isOver: boolean;
}

const WAITING: Outcome = { state: 'waiting' };

export class Runner {
  private readonly engines = new Engines();
  private current?: { readonly run: Run; readonly abort: AbortController };

  constructor(private readonly onChange: (run: Run) => void) {}

  /** Abandons any earlier run. */
  async start(source: string): Promise<void> {
    this.current?.abort.abort();
    const run: Run = {
      source,
      outcomes: { cpu: WAITING, wasm: WAITING, webgl2: WAITING, webgpu: WAITING },
      isOver: false,
    };
    const abort = new AbortController();
    const { signal } = abort;
    this.current = { run, abort };
    this.onChange(run);
    try {
      run.plan = await this.engines.use('cpu', signal, (engine) => makePlan(engine, source));
      await this.runAll(run, run.plan, signal);
    } catch (error) {
      run.error = error;
    }
    if (!signal.aborted) this.end(run, 'skipped');
  }

  stop(): void {
    if (!this.current || this.current.run.isOver) return;
    this.current.abort.abort();
    this.end(this.current.run, 'stopped');
  }

  private async runAll(run: Run, plan: Plan, signal: AbortSignal): Promise<void> {
    for (const backend of RUN_ORDER) {
      if (signal.aborted || run.outcomes.cpu.state === 'failed') return;
      const report = (outcome: Outcome): void => {
        if (signal.aborted) return;
        run.outcomes[backend] = outcome;
        this.onChange(run);
      };
      report({ state: 'running', step: 0 });
      try {
        await this.engines.use(backend, signal, async (engine) => {
          const trial = await runTrial(engine, plan, (step) => report({ state: 'running', step }));
          report({ state: 'done', trial, isSoftwareGpu: isSoftwareGpu(engine) });
        });
      } catch (error) {
        const isUnavailable = backend !== 'cpu' && error instanceof DownlevelError && error.code === 'unavailable';
        report({ state: isUnavailable ? 'unavailable' : 'failed', error });
      }
    }
  }

  private end(run: Run, state: 'skipped' | 'stopped'): void {
    for (const backend of RUN_ORDER) {
      if (['waiting', 'running'].includes(run.outcomes[backend].state)) run.outcomes[backend] = { state };
    }
    run.isOver = true;
    this.onChange(run);
  }
}
