// `compileWgsl` for a page, which downloads only the parts of the compiler that its kernels turn out to need.
import { DownlevelError } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import type { CompileOptions } from './check/module.js';
import { compileWith } from './compile.js';
import type { Parts } from './parts.js';

const IMPORTS: { readonly [Name in keyof Parts]: () => Promise<Parts[Name]> } = {
  analyses: () => import('./analysis/index.js'),
  formulas: () => import('../ir/builtins.js'),
  halves: () => import('./check/halves.js'),
  overrides: () => import('./check/overrides.js'),
  textures: () => import('./check/textures.js'),
};

const loaded: Partial<Parts> = {};

/** Starts again after each part that it has to fetch, which happens once for each in the life of the page. */
export async function compileOnDemand(source: string, options: CompileOptions = {}): Promise<Program> {
  // The caller may change its object while a part loads.
  const settled = { ...options, constants: { ...options.constants } };
  let missing: keyof Parts | undefined;
  function part<Name extends keyof Parts>(name: Name): Parts[Name] {
    if (loaded[name]) return loaded[name] as Parts[Name];
    missing = name;
    throw new DownlevelError('unavailable', `the compiler's code for ${name} could not be loaded`);
  }
  try {
    return compileWith(part, source, settled);
  } catch (error) {
    if (!missing) throw error;
    const code = await IMPORTS[missing]().catch(() => undefined);
    if (!code) throw error;
    Object.assign(loaded, { [missing]: code });
    return compileOnDemand(source, settled);
  }
}
