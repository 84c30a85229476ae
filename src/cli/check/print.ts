// What `downlevel check` found, as text.
import { counted, indent } from '../../verify/report/wording.js';
import type { Diagnostic, EntryPoint, ModuleReport } from './module.js';
import type { Note, Plan } from './plans.js';

export interface FileReport extends ModuleReport {
  readonly file: string;
}

/** A minified shader is one long line. */
const LONGEST_EXCERPT = 120;
const MOST_PASSES_NAMED = 4;

/** In the form that editors and CI systems turn into links. */
function printDiagnostic(file: string, { severity, message, line, column, excerpt }: Diagnostic): string {
  const heading = `${line ? `${file}:${line}:${column}` : file}: ${severity}: ${message}`;
  return excerpt ? `${heading}\n${excerpt}` : heading;
}

function printNote({ message, line, source }: Note): string {
  return source ? `${message}\n  ${line} | ${source.trim().slice(0, LONGEST_EXCERPT)}` : message;
}

function printPlan({ runs, passes, notes }: Plan): string {
  const names = [...new Set(passes.map(({ name }) => name.replace(/^phase \d+: /, '')))];
  const named = [...names.slice(0, MOST_PASSES_NAMED), ...(names.length > MOST_PASSES_NAMED ? ['…'] : [])].join('; ');
  const steps =
    passes.length > 1 ? `${counted(passes.length, 'kind')} of pass: ${named}` : named && `one pass: ${named}`;
  return [runs ? steps || 'nothing to do' : 'cannot run it:', ...notes.map(printNote)].join('\n');
}

function printEntryPoint(file: string, { name, workgroupSize, plans }: EntryPoint): string {
  const width = Math.max(...plans.map(({ backend }) => backend.length)) + 4;
  const rows = plans.map((plan) => `  ${plan.backend}`.padEnd(width) + indent(printPlan(plan), width).trimStart());
  return [`${file}: ${name}, in workgroups of ${workgroupSize.join(' × ')}`, ...rows].join('\n');
}

export function printDiagnostics(files: readonly FileReport[]): string[] {
  return files.flatMap(({ file, diagnostics }) => diagnostics.map((each) => printDiagnostic(file, each)));
}

export function printPlans(files: readonly FileReport[]): string[] {
  return files.flatMap(({ file, entryPoints }) => entryPoints.map((each) => printEntryPoint(file, each)));
}

export function printTotals(files: readonly FileReport[]): string {
  const diagnostics = files.flatMap((file) => file.diagnostics);
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const entryPoints = counted(files.flatMap((file) => file.entryPoints).length, 'entry point');
  const faults = `${counted(errors, 'error')}, ${counted(diagnostics.length - errors, 'warning')}`;
  return `${entryPoints} in ${counted(files.length, 'file')}: ${faults}`;
}

/** A `#version` must come first, so a pass is named at its end. */
export function printCode(files: readonly FileReport[]): string[] {
  return files.flatMap(({ file, entryPoints }) =>
    entryPoints.flatMap(({ name, plans }) =>
      plans
        .flatMap(({ passes }) => passes)
        .flatMap((pass) => (pass.code ? [`${pass.code.trimEnd()}\n// End of ${file}: ${name}: ${pass.name}`] : [])),
    ),
  );
}

/** Why a backend has no code to print. */
export function printRefusals(files: readonly FileReport[]): string[] {
  return files.flatMap(({ file, entryPoints }) =>
    entryPoints.filter(({ plans }) => plans.some(({ runs }) => !runs)).map((each) => printEntryPoint(file, each)),
  );
}
