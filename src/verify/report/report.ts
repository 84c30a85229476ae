// Gathers the runs of a cross-check into a report.
import type { Finding, Report, Run } from './types.js';

/** A backend, under one profile or none. */
export type Target = Pick<Run, 'backend' | 'profile'>;

export function isError({ severity }: Finding): boolean {
  return severity === 'error';
}

function errorFinding(message: string): Finding {
  return { kind: 'error', severity: 'error', message, count: 1 };
}

/** Gives a run its status. `idle` is the complaint if no dispatch was checked and nothing else explains that. */
export function concludeRun<Result>(run: Omit<Run<Result>, 'status'>, idle: string): Run<Result> {
  const { kernels, findings } = run;
  if (findings.some(isError)) return { ...run, status: 'failed' };
  if (!kernels.length) return { ...run, status: 'failed', findings: [errorFinding(idle), ...findings] };
  return { ...run, status: kernels.some(({ checked }) => checked) ? 'passed' : 'inconclusive' };
}

export function skippedRun(target: Target, reason: string): Run<never> {
  return { ...target, status: 'skipped', reason, kernels: [], findings: [] };
}

interface RunPlan {
  readonly backends: readonly Run['backend'][];
  readonly profiles: readonly string[];
  /** Whether a backend that cannot start is a failure, unless a profile is what stops it. */
  readonly required: boolean;
}

/** Runs each backend as it is, and then under each profile. */
export async function runEverywhere<Result>(
  { backends, profiles, required }: RunPlan,
  run: (target: Target) => Promise<Run<Result>>,
): Promise<Report<Result>> {
  const runs: Run<Result>[] = [];
  for (const backend of new Set(backends)) {
    const plain = await run({ backend });
    if (plain.status === 'skipped' && required) {
      const findings = [errorFinding(`${backend} was asked for, and could not start: ${plain.reason}`)];
      runs.push({ backend, status: 'failed', kernels: [], findings });
    } else runs.push(plain);
    if (plain.status === 'skipped') continue;
    for (const profile of new Set(profiles)) runs.push(await run({ backend, profile }));
  }
  const has = (status: Run['status']): boolean => runs.some((each) => each.status === status);
  return { ok: has('passed') && !has('failed'), runs };
}
