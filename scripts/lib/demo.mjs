import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.mjs';
import { readFolder, root } from './paths.mjs';

const PAGES = { main: 'demo/main.ts', check: 'demo/check/main.ts', playground: 'demo/playground/main.ts' };

/** The demo as a map for `serve`: each page's script bundled, and every file that is not source as it is. */
export async function buildDemo() {
  const scripts = await bundle(PAGES, { minify: true, target: 'es2020' });
  return new Map([...scripts, ...readFolder(join(root, 'demo'), (path) => !/\.(ts|wgsl)$/.test(path))]);
}

function licenseIn(folder) {
  const name = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!name) throw new Error(`${folder} is bundled into the demo, and has no licence file.`);
  return readFileSync(join(folder, name), 'utf8');
}

/** Our licence, and that of each package that the source maps among `files` name. */
export function licensesOf(files) {
  const sources = [...files].flatMap(([path, text]) => (path.endsWith('.map') ? JSON.parse(text).sources : []));
  const packages = new Set(sources.flatMap((source) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(source)?.[1] ?? []));
  const theirs = [...packages].sort().map((name) => `# ${name}\n\n${licenseIn(join(root, 'node_modules', name))}`);
  return [`# downlevel\n\n${licenseIn(root)}`, ...theirs].join('\n');
}
