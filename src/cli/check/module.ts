// Checks one module, entry point by entry point.
import type { BackendName } from '../../core/backend.js';
import { declarationsOf, entryPointsOf } from '../../embed/plugin/outline.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Triple } from '../../ir/nodes.js';
import { compileWgsl } from '../../wgsl/index.js';
import { splitMessage } from './message.js';
import { planOn, type Plan } from './plans.js';

export interface Diagnostic {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly line?: number;
  readonly column?: number;
  /** The line at fault, and a line of carets. */
  readonly excerpt?: string;
}

export interface EntryPoint {
  readonly name: string;
  readonly workgroupSize: Triple;
  readonly plans: readonly Plan[];
}

export interface ModuleReport {
  readonly diagnostics: readonly Diagnostic[];
  readonly entryPoints: readonly EntryPoint[];
}

export interface Request {
  readonly backends: readonly BackendName[];
  readonly entryPoint?: string;
  /** A module takes those that it declares. */
  readonly constants: ReadonlyMap<string, number>;
}

/** The names that the modules so far have declared, to tell a misspelt option. */
export interface Declared {
  readonly entryPoints: Set<string>;
  readonly overrides: Set<string>;
}

function toDiagnostic({ code, message: text, line, column }: DownlevelError): Diagnostic {
  const { sentence: message, excerpt } = splitMessage(text);
  const place = line ? { line, column, excerpt } : {};
  // The module itself is valid in these two cases.
  if (code === 'argument' && !line) return { severity: 'warning', message };
  if (code === 'argument' && message.endsWith("in 'constants'")) {
    return {
      severity: 'warning',
      message: message.replace(/in 'constants'$/, 'from --constant, to show a plan'),
      ...place,
    };
  }
  return { severity: 'error', message, ...place };
}

export async function checkSource(source: string, request: Request, declared: Declared): Promise<ModuleReport> {
  const declarations = declarationsOf(source);
  const overrides = declarations.filter(({ kind }) => kind === 'override').map(({ name }) => name);
  const entries = entryPointsOf(declarations, 'compute');
  for (const name of overrides) declared.overrides.add(name);
  for (const name of entries) declared.entryPoints.add(name);
  const constants = Object.fromEntries([...request.constants].filter(([name]) => overrides.includes(name)));
  const wanted = request.entryPoint ? [request.entryPoint] : entries.length ? entries : [undefined];

  // A fault in shared code would be found once for each entry point.
  const diagnostics = new Map<string, Diagnostic>();
  const entryPoints: EntryPoint[] = [];
  for (const entryPoint of wanted) {
    try {
      const program = compileWgsl(source, { entryPoint, constants });
      const plans: Plan[] = [];
      for (const backend of request.backends) plans.push(await planOn(backend, program));
      entryPoints.push({ name: entryPoint!, workgroupSize: program.workgroupSize, plans });
    } catch (error) {
      if (!(error instanceof DownlevelError)) throw error;
      diagnostics.set(error.message, toDiagnostic(error));
    }
  }
  return { diagnostics: [...diagnostics.values()], entryPoints };
}
