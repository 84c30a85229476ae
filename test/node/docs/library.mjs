// The library that snippets use in a page. A build can break what works from source, so a packed one is preferred.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../../../scripts/lib/bundle.mjs';
import { run } from '../package/project.mjs';

async function fromSource() {
  const options = { format: 'iife', globalName: 'Downlevel', splitting: false, sourcemap: false };
  const files = await bundle({ downlevel: 'src/embed/classic.ts' }, options);
  return { alias: {}, classic: files.get('/downlevel.js') };
}

async function fromTarball(tarball, folder) {
  await run(folder, 'tar', '-xzf', tarball);
  const inPackage = (path) => join(folder, 'package', path);
  const { name, exports, unpkg } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'));
  const entries = Object.entries(exports).filter(([, target]) => target.default);
  return {
    alias: Object.fromEntries(entries.map(([path, target]) => [name + path.slice(1), inPackage(target.default)])),
    classic: readFileSync(inPackage(unpkg)),
  };
}

/** Gives esbuild's `alias` for the entry points, and the `classic` script's text. It may unpack into `folder`. */
export function findLibrary(folder) {
  const tarball = process.env.DOWNLEVEL_TARBALL;
  return tarball ? fromTarball(tarball, folder) : fromSource();
}
