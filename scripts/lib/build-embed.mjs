// The two parts of src/embed that are each one file: the bundler plugin and the classic script.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { root } from './paths.mjs';

const COMMON = { absWorkingDir: root, bundle: true, loader: { '.wgsl': 'text' }, logLevel: 'warning' };

export async function buildPlugin(folder) {
  await build({
    ...COMMON,
    entryPoints: ['src/embed/plugin/index.ts'],
    outfile: resolve(folder, 'plugin.js'),
    platform: 'node',
    format: 'esm',
    external: ['unplugin'],
  });
}

export async function buildClassicScript(folder) {
  // The file is made to be copied alone, so it carries the licence of what it bundles.
  const license = readFileSync(join(root, 'node_modules/twgl.js/LICENSE.md'), 'utf8');
  await build({
    ...COMMON,
    entryPoints: ['src/embed/classic.ts'],
    outfile: resolve(folder, 'downlevel.js'),
    format: 'iife',
    globalName: 'Downlevel',
    target: 'es2020',
    minify: true,
    legalComments: 'none',
    footer: { js: `/*! Downlevel is under the MIT licence. It includes twgl.js:\n\n${license}*/` },
  });
}
