// `compileWgsl` for a page, which downloads only as much of the compiler as its kernels turn out to need.
//
// All that this file imports, but for index.ts, is built lean: see `Wording` and `seldom` in fault.ts. The lean front end
// finds every error, and its place. The whole one, in index.ts, is fetched to put an error into words, or for a seldom
// used feature.
import { DownlevelError } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import type { CompileOptions } from './check/module.js';
import { compileWith } from './compile.js';
import type { Parts } from './parts.js';

/** How to fetch each part, and words in a source that foretell the need for it. */
const IMPORTS: { readonly [Name in keyof Parts]: readonly [load: () => Promise<Parts[Name]>, cue?: RegExp] } = {
  aliasing: [() => import('./analysis/aliasing.js'), /ptr</],
  extras: [() => import('./check/extras.js'), /atomic<|bitcast</],
  formulas: [() => import('../ir/builtins.js')],
  overrides: [() => import('./check/overrides.js')],
  textures: [() => import('./check/textures.js'), /texture_/],
  uniformity: [() => import('./analysis/uniformity.js'), /Barrier\(/],
};

const loaded: Partial<Parts> = {};

/** Follows an `import()`, perhaps with a deadline. */
type Download = <Module>(loading: Promise<Module>) => Promise<Module>;

/** Starts again after each part that it has to fetch, which happens once for each in the life of the page. */
export async function compileOnDemand(source: string, options: CompileOptions, download: Download): Promise<Program> {
  // The caller may change its object while a part loads.
  const settled = { ...options, constants: { ...options.constants } };
  let missing: keyof Parts | undefined;
  function part<Name extends keyof Parts>(name: Name): Parts[Name] {
    const code = loaded[name];
    if (code) return code;
    missing = name;
    throw new Error(name);
  }
  try {
    return compileWith(part, source, settled);
  } catch (error) {
    if (missing) {
      // The parts that will be missed next are fetched alongside, and not one after another.
      for (const [load, cue] of Object.values(IMPORTS)) if (cue?.test(source)) load().catch(() => {});
      Object.assign(loaded, { [missing]: await download<Parts[keyof Parts]>(IMPORTS[missing][0]()) });
      return compileOnDemand(source, settled, download);
    }
    const { compileWgsl } = await download(import('./index.js')).catch((failure) => {
      throw error instanceof DownlevelError ? error : failure;
    });
    return compileWgsl(source, settled);
  }
}
