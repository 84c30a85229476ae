// Bundles source for a page, in memory, so that runs never share files.
import { SourceMap } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { pathFrom, root } from './paths.mjs';

/**
 * Bundles `{ name: file }` into '/name.js' and its lazy chunks, as a map for `serve`. 'downlevel' and its subpaths
 * mean the source, by tsconfig.json's `paths`. `options` go to esbuild.
 */
export async function bundle(entryPoints, options = {}) {
  const { outputFiles } = await build({
    entryPoints,
    absWorkingDir: root,
    outdir: root,
    write: false,
    bundle: true,
    splitting: true,
    format: 'esm',
    sourcemap: true,
    loader: { '.wgsl': 'text' },
    tsconfig: join(root, 'tsconfig.json'),
    logLevel: 'silent',
    ...options,
  });
  return new Map(outputFiles.map(({ path, text }) => [`/${pathFrom(root, path)}`, text]));
}

/** Rewrites the places in a page's stack trace as source files and lines. */
export function mapStack(stack, files) {
  return stack.replace(/http:\/\/127\.0\.0\.1:\d+(\/[^\s:]+):(\d+):(\d+)/g, (place, path, line, column) => {
    const map = files.get(`${path}.map`);
    const entry = map && new SourceMap(JSON.parse(map)).findEntry(line - 1, column - 1);
    if (!entry?.originalSource) return place;
    return `${entry.originalSource}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  });
}
