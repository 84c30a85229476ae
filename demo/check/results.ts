// What the check has found. It is plain data, so that it can outlive a crash of the page.
import type { BackendName } from 'downlevel';

export interface Failure {
  step: string;
  message: string;
}

export interface BackendResult {
  backend: BackendName;
  state: 'waiting' | 'running' | 'done' | 'unavailable' | 'stopped';
  /** The name of the step that is running. */
  step: string;
  stepsDone: number;
  /** How long the engine took to start, self-test included. */
  startMilliseconds?: number;
  /** `engine.report` and the limits, or why the backend did not start. */
  notes: string[];
  casesPassed: number;
  failures: Failure[];
  /** Milliseconds for one run of each benchmark job. */
  times: Record<string, number>;
}

export interface Run {
  caseCount: number;
  jobNames: string[];
  results: BackendResult[];
}

const STORAGE_KEY = `downlevel-check${location.search}`;

export function isOver({ state }: BackendResult): boolean {
  return state !== 'waiting' && state !== 'running';
}

export function emptyResult(backend: BackendName): BackendResult {
  return { backend, state: 'waiting', step: '', stepsDone: 0, notes: [], casesPassed: 0, failures: [], times: {} };
}

/** Keeps a run for the next load of the page, or forgets the one that is kept. */
export function keep(run: Run | undefined): void {
  try {
    if (run) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(run));
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Storage is blocked: the check still runs, and a crash starts it afresh.
  }
}

/** The run that a crash or a reload cut short. The backend that was running is blamed, so that it is not tried again. */
export function interruptedRun(): Run | undefined {
  try {
    const run = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') as Run | null;
    for (const result of run?.results.filter(({ state }) => state === 'running') ?? []) {
      result.state = 'stopped';
      result.failures.push({ step: result.step, message: 'the page crashed or was reloaded here' });
    }
    return run ?? undefined;
  } catch {
    return undefined;
  }
}
