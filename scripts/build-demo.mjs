import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { command } from './lib/command.mjs';
import { buildDemo, licensesOf } from './lib/demo.mjs';
import { root } from './lib/paths.mjs';

const DEFAULT_FOLDER = join(root, 'build', 'demo');

await command(
  { usage: 'npm run build:demo -- [--out FOLDER]', options: { out: { type: 'string' } } },
  async ({ out }) => {
    if (out === '') throw new Error('--out takes a folder.');
    const files = await buildDemo();
    files.set('/licenses.txt', licensesOf(files));
    const folder = out ? resolve(process.env.INIT_CWD ?? '', out) : DEFAULT_FOLDER;
    // Any other folder may hold files that are not ours.
    if (!out) rmSync(folder, { recursive: true, force: true });
    for (const [path, contents] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    }
    console.log(`Wrote ${files.size} files to ${folder}`);
    return true;
  },
);
