import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { buildCli } from './scripts/lib/build-cli.mjs';
import { buildClassicScript, buildPlugin } from './scripts/lib/build-embed.mjs';
import { backticks } from './scripts/lib/shrink/backticks.mjs';
import { buildHash } from './scripts/lib/shrink/build-hash.mjs';
import { chunkNumbers } from './scripts/lib/shrink/chunk-numbers.mjs';
import { compile } from './scripts/lib/shrink/compile.mjs';
import { leanCompiler } from './scripts/lib/shrink/lean-compiler.mjs';
import { minify } from './scripts/lib/shrink/minify.mjs';
import { shortNames } from './scripts/lib/shrink/naming/index.mjs';
import { order } from './scripts/lib/shrink/order/index.mjs';
import { polish } from './scripts/lib/shrink/polish/index.mjs';
import { prepare } from './scripts/lib/shrink/prepare.mjs';
import { privateCopies, smallCopies } from './scripts/lib/shrink/private-copies.mjs';
import { createProgram } from './scripts/lib/shrink/program.mjs';

export const ENTRIES = {
  index: 'src/index.ts',
  elements: 'src/embed/elements/index.ts',
  nbody: 'src/kernels/nbody/index.ts',
  'nbody-csv': 'src/kernels/nbody/csv/index.ts',
  primitives: 'src/kernels/primitives/index.ts',
  phantom: 'src/kernels/phantom/index.ts',
  testing: 'src/testing/index.ts',
};

let program;
const source = () => (program ??= createProgram());
let preparation;
const prepared = () => (preparation ??= prepare(source(), Object.values(ENTRIES)));

const declarations = {
  name: 'declarations',
  writeBundle() {
    const { emitSkipped, diagnostics } = source().emit();
    if (emitSkipped) throw new Error(`The types could not be written: ${diagnostics[0]?.messageText}`);
  },
};

const clean = { name: 'clean', buildStart: () => rmSync('dist', { recursive: true, force: true }) };

/** Makes a .wgsl file a string, without comments or indentation. Lines keep their numbers, for diagnostics. */
const wgsl = {
  name: 'wgsl',
  transform(text, id) {
    if (!id.endsWith('.wgsl')) return null;
    // A `//` inside a block comment starts no line comment.
    const code = text.includes('/*') ? text : text.replace(/\/\/.*/g, '');
    return { code: `export default ${JSON.stringify(code.replace(/^ +| +$/gm, ''))};`, map: { mappings: '' } };
  },
};

/** These packages are bundled, so that only the parts in use are downloaded. Their licences have to travel with them. */
const BUNDLED = { 'twgl.js': 'LICENSE.md', papaparse: 'LICENSE' };
const licenses = {
  name: 'licenses',
  generateBundle() {
    for (const [name, file] of Object.entries(BUNDLED)) {
      this.emitFile({
        type: 'asset',
        fileName: `${name}-LICENSE.md`,
        source: readFileSync(`node_modules/${name}/${file}`),
      });
    }
  },
};

/** These are bundled apart. As entries, they would cut the chunks that visitors download into smaller ones. */
const standalones = {
  name: 'standalones',
  writeBundle: () => Promise.all([buildCli('dist/cli'), buildPlugin('dist'), buildClassicScript('dist')]),
};

/**
 * All that the engine needs at once is one chunk, with the search for a WebGPU adapter, which nearly every page makes.
 * Rollup would split off the error class, which other entries share.
 */
function manualChunks(id, { getModuleInfo }) {
  const needed = new Set([resolve('src/core/engine.ts'), resolve('src/backends/webgpu/index.ts')]);
  for (const each of needed) {
    for (const imported of getModuleInfo(each).importedIds)
      if (getModuleInfo(imported).isIncluded) needed.add(imported);
  }
  return needed.has(id) ? 'engine' : null;
}

/** How much the size of a module matters: most, if every visitor downloads it. */
function weightOf(id) {
  if (id.endsWith('src/core/engine.ts')) return 1;
  return /src\/(backends\/web|ir\/(flat|halves|passes|\w+\.ts))|\?lean/.test(id) ? 0.6 : 0;
}

export default {
  input: ENTRIES,
  output: {
    dir: 'dist',
    format: 'es',
    generatedCode: { preset: 'es2015', symbols: false },
    freeze: false,
    hoistTransitiveImports: false,
    minifyInternalExports: false,
    manualChunks,
    onlyExplicitManualChunks: true,
    sourcemap: true,
  },
  // Importing has no side effects, so a module of which nothing is used can go.
  treeshake: { moduleSideEffects: false },
  plugins: [
    clean,
    wgsl,
    smallCopies,
    privateCopies,
    leanCompiler(prepared),
    compile(prepared),
    // Papa Parse's build for browsers needs nothing from Node, and so serves both.
    nodeResolve({ browser: true }),
    commonjs({ include: /papaparse/ }),
    ...minify,
    shortNames(prepared, weightOf),
    backticks,
    order(weightOf),
    polish(weightOf),
    chunkNumbers(`chunks/${buildHash()}`),
    licenses,
    declarations,
    standalones,
  ],
  onwarn(warning, warn) {
    if (warning.code === 'UNRESOLVED_IMPORT') throw new Error(warning.message);
    // A tree and its walkers refer to each other.
    if (warning.code !== 'CIRCULAR_DEPENDENCY') warn(warning);
  },
};
