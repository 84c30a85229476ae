// A report as text.
import type { Target } from './report.js';
import type { Finding, Report, Run } from './types.js';
import { counted, describeCoverage, indent } from './wording.js';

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
