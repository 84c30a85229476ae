import { join } from 'node:path';
import { bundle } from './bundle.mjs';
import { readFolder, root } from './paths.mjs';

/** The demo as a map for `serve`: each page's script bundled, and every file that is not source as it is. */
export async function buildDemo() {
  const scripts = await bundle(
    { main: 'demo/main.ts', check: 'demo/check/main.ts' },
    { minify: true, target: 'es2020' },
  );
  return new Map([...scripts, ...readFolder(join(root, 'demo'), (path) => !/\.(ts|wgsl)$/.test(path))]);
}
