// From tallies to a report, and from a report to text.
import type { Finding, Report, Run } from './types.js';
import { counted, describeCoverage, indent } from './wording.js';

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

/**
 * Runs each backend as it is, and then under each profile. `required` says that the caller named the backends, so
 * that one which cannot start is a failure, unless a profile is what stops it.
 */
export async function runEverywhere<Result>(
  {
    backends,
    profiles,
    required,
  }: { backends: readonly Run['backend'][]; profiles: readonly string[]; required: boolean },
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

export function titleOf({ backend, profile }: Target): string {
  return profile ? `${backend} under ${profile}` : backend;
}

function headline({ ok, runs }: Report): string {
  const ran = runs.filter(({ status }) => status !== 'skipped');
  const [passed, failed] = ['passed', 'failed'].map((wanted) => ran.filter(({ status }) => status === wanted));
  if (failed.length) return `Cross-check failed in ${failed.length} of ${counted(ran.length, 'run')}.`;
  if (!ok) return `Cross-check failed: ${ran.length ? 'no value could be judged' : 'no backend could start'}.`;
  const hasGpu = passed.some(({ backend }) => backend === 'webgpu' || backend === 'webgl2');
  return `Cross-check passed in ${passed.length} of ${counted(ran.length, 'run')}${hasGpu ? '' : ', but no GPU was compared'}.`;
}

/** A report as text: a line for each run, and then each finding once, with the runs that it came from. */
export function formatReport(report: Report): string {
  const { runs } = report;
  const widest = (of: (run: Run) => string): number => Math.max(...runs.map((run) => of(run).length));
  const rows = runs.map((run) => {
    const { status, reason, kernels, device } = run;
    const detail = reason ?? (kernels.length ? describeCoverage(kernels) : 'nothing checked');
    const start = `${status.padEnd(widest((each) => each.status))}  ${titleOf(run).padEnd(widest(titleOf))}`;
    return `  ${start}  ${detail}${device && !run.profile ? ` (${device})` : ''}`;
  });

  const groups = new Map<string, { finding: Finding; titles: Set<string> }>();
  for (const run of runs) {
    for (const finding of run.findings) {
      const key = `${finding.kernel} ${finding.message}`;
      if (!groups.has(key)) groups.set(key, { finding, titles: new Set() });
      groups.get(key)!.titles.add(titleOf(run));
    }
  }
  const paragraphs = [...groups.values()]
    .sort((a, b) => a.finding.severity.localeCompare(b.finding.severity))
    .map(({ finding: { kind, severity, kernel, message, origin }, titles }) => {
      const what = kernel ? `${severity}: ${kind} in ${kernel},` : severity;
      return `${what} on ${[...titles].join(', ')}\n${indent(origin ? `${message}\n  ${origin}` : message, 2)}`;
    });
  return [[headline(report), ...rows].join('\n'), ...paragraphs].join('\n\n');
}
