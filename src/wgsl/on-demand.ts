// `compileWgsl` for a page, which downloads only as much of the compiler as its kernels turn out to need.
//
// All that this file imports, but for index.ts, is built lean, as fault.ts describes. The lean front end gives the same
// IR as the whole one, or else gives up. The whole one, in index.ts, is then fetched to explain the error, or for a
// seldom used feature.
import type { Program } from '../ir/nodes.js';
import { checkModule, type CompileOptions } from './check/module.js';
import { MAX_SOURCE_BYTES } from './limits.js';
import type { Parts } from './parts.js';
import { parse } from './syntax/parser.js';

/** How to fetch each part, and words in a source that foretell the need for it. */
const IMPORTS: { readonly [Name in keyof Parts]: readonly [load: () => Promise<Pick<Parts, Name>>, cue?: RegExp] } = {
  atomicCall: [() => import('./check/atomics.js'), /atomic</],
  attributedLayout: [() => import('./check/member-attributes.js')],
  barriers: [() => import('./check/barriers.js'), /Barrier\(/],
  bits: [() => import('./check/bits.js'), /bitcast</],
  checkAliasing: [() => import('./analysis/aliasing.js'), /ptr</],
  checkUniformity: [() => import('./analysis/uniformity.js')],
  directives: [() => import('./syntax/directives.js')],
  expandBuiltin: [() => import('../ir/builtins.js')],
  extras: [() => import('./check/extras.js')],
  floats: [() => import('./check/floats.js')],
  matrices: [() => import('./check/matrices.js'), /mat[234]x/],
  Overrides: [() => import('./check/overrides.js')],
  rarities: [() => import('./check/rarities.js')],
  textures: [() => import('./check/textures.js'), /texture_/],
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
    if (name in loaded) return (loaded as Parts)[name];
    missing = name;
    throw new Error(name);
  }
  try {
    // A longer source may be over the limit once it is UTF-8.
    if (source.length <= MAX_SOURCE_BYTES / 4) return checkModule(source, parse(source, part), settled, part);
  } catch {
    if (missing) {
      // The parts that will be missed next are fetched alongside, and not one after another.
      for (const [load, cue] of Object.values(IMPORTS)) if (cue?.test(source)) load().catch(() => {});
      Object.assign(loaded, await download<Partial<Parts>>(IMPORTS[missing][0]()));
      return compileOnDemand(source, settled, download);
    }
  }
  const whole = await download(import('./index.js')).catch((failure: Error) => {
    failure.message = `the kernel has an error or a rare feature, and the code for it could not be downloaded: ${failure.message}`;
    throw failure;
  });
  return whole.compileWgsl(source, settled);
}
