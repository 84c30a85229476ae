// Lets tests that import the source run against a build of the package instead.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readFolder, root } from './paths.mjs';

const BASE = '/built';

/** The URL of each built entry, by the source file that it is made from. */
function entryUrls() {
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const entries = Object.values(exports).filter((entry) => entry.types);
  return new Map(
    entries.map((entry) => [
      join(root, entry.types.replace(/^\.\/dist\/types(.*)\.d\.ts$/, 'src$1.js')),
      entry.default.replace('./dist', BASE),
    ]),
  );
}

/** Gives the `files` to serve from the folder `dist`, and esbuild's `options` that send imports of entries to them. */
export function builtPackage(dist) {
  const urls = entryUrls();
  const plugin = {
    name: 'built-package',
    setup(build) {
      build.onResolve({ filter: /index\.js$/ }, ({ path, resolveDir }) => {
        const url = urls.get(resolve(resolveDir, path));
        return url && { path: url, external: true };
      });
    },
  };
  const files = [...readFolder(dist, (path) => /\.js(\.map)?$/.test(path))].map(([path, text]) => [BASE + path, text]);
  return { files, options: { plugins: [plugin], define: { 'globalThis.testsBuiltPackage': 'true' } } };
}
