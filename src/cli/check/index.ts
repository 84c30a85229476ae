// `downlevel check`
import type { BackendName } from '../../core/backend.js';
import { BACKEND_NAMES } from '../../core/device.js';
import type { Arguments } from '../arguments.js';
import type { Command, Outcome } from '../command.js';
import { expandFolders, readSource, STANDARD_INPUT } from '../sources.js';
import { checkSource, type Declared, type Request } from './module.js';
import { printCode, printDiagnostics, printPlans, printRefusals, printTotals, type FileReport } from './print.js';

const LANGUAGES: Record<string, BackendName> = { glsl: 'webgl2', wgsl: 'webgpu' };

function parseConstant(text: string): [name: string, value: number] {
  const [name, given = ''] = text.split(/\s*=\s*(.*)/);
  const value = ['false', 'true'].includes(given) ? Number(given === 'true') : given ? Number(given) : NaN;
  if (!name || !Number.isFinite(value)) throw new Error(`--constant takes NAME=NUMBER, true or false, not '${text}'`);
  return [name, value];
}

function requireDeclared(option: string, names: Iterable<string>, declared: ReadonlySet<string>): void {
  for (const name of names) {
    if (!declared.has(name))
      throw new Error(`no file has the ${option} '${name}'; they have ${[...declared].join(', ') || 'none'}`);
  }
}

function withoutCode(file: FileReport): FileReport {
  const entryPoints = file.entryPoints.map((entryPoint) => ({
    ...entryPoint,
    plans: entryPoint.plans.map((plan) => ({ ...plan, passes: plan.passes.map(({ name }) => ({ name })) })),
  }));
  return { ...file, entryPoints };
}

async function run(given: Arguments): Promise<Outcome> {
  if (!given.operands.length) throw new Error('check needs a .wgsl file, a folder, or - for standard input');
  const emitted = given.choices('emit', Object.keys(LANGUAGES)).map((language) => LANGUAGES[language]);
  const named = given.choices('backend', BACKEND_NAMES);
  if (emitted.length && named.length) throw new Error('--emit chooses the backend, so leave out --backend');
  const asked = [...emitted, ...named];
  const request: Request = {
    backends: asked.length ? asked : BACKEND_NAMES,
    entryPoint: given.last('entry'),
    constants: new Map(given.list('constant').map(parseConstant)),
  };

  const declared: Declared = { entryPoints: new Set(), overrides: new Set() };
  const files: FileReport[] = [];
  let unread = 0;
  for (const path of expandFolders(given.operands)) {
    const file = path === STANDARD_INPUT ? '<stdin>' : path;
    const source = await readSource(path).catch((error: Error) => error);
    if (typeof source === 'string') {
      files.push({ file, ...(await checkSource(source, request, declared)) });
    } else {
      files.push({ file, diagnostics: [{ severity: 'error', message: source.message }], entryPoints: [] });
      unread++;
    }
  }

  const hasErrors = files.some(({ diagnostics }) => diagnostics.some(({ severity }) => severity === 'error'));
  if (!hasErrors) {
    if (!declared.entryPoints.size) throw new Error(`there is no compute entry point in ${given.operands.join(', ')}`);
    requireDeclared('entry point', request.entryPoint ? [request.entryPoint] : [], declared.entryPoints);
    requireDeclared('override', request.constants.keys(), declared.overrides);
  }
  const refusals = asked.length ? printRefusals(files) : [];
  const status = unread ? 2 : hasErrors || refusals.length ? 1 : 0;
  const diagnostics = printDiagnostics(files);
  if (emitted.length) {
    const remarks = [...diagnostics, ...refusals].join('\n\n');
    return { status, text: printCode(files).join('\n\n'), remarks, data: { files } };
  }
  const data = { files: files.map(withoutCode) };
  if (unread === files.length) return { status, text: '', remarks: diagnostics.join('\n'), data };
  return { status, text: [...printPlans(files), ...diagnostics, printTotals(files)].join('\n\n'), data };
}

export const check: Command = {
  name: 'check',
  operands: 'FILES',
  summary: 'Check WGSL files or folders, and say how each backend will run each entry point. Needs no GPU.',
  options: {
    backend: { value: 'LIST', help: `some of ${BACKEND_NAMES.join(',')}; each must be able to run every kernel` },
    entry: { value: 'NAME', help: 'only this entry point' },
    constant: { value: 'NAME=VALUE', help: 'the value of an override; may be repeated' },
    emit: { value: Object.keys(LANGUAGES).join('|'), help: 'print the generated code instead of the plans' },
  },
  run,
};
