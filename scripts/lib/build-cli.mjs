// The command line is bundled apart from the library. As one more entry, it would cut the chunks that visitors download
// into smaller ones, wherever it uses a part of one.
import { chmodSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { root } from './paths.mjs';

/** Writes the command, and the script that `downlevel verify` puts into a page. Gives the command's path. */
export async function buildCli(folder) {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const common = { absWorkingDir: root, bundle: true, loader: { '.wgsl': 'text' }, logLevel: 'silent' };
  const command = resolve(folder, 'downlevel.js');
  await Promise.all([
    build({
      ...common,
      entryPoints: ['src/cli/main.ts'],
      outfile: command,
      platform: 'node',
      format: 'esm',
      define: { PACKAGE_VERSION: JSON.stringify(version) },
    }),
    build({
      ...common,
      entryPoints: ['src/cli/verify/agent.ts'],
      outfile: resolve(folder, 'agent.js'),
      format: 'iife',
    }),
  ]);
  chmodSync(command, 0o755);
  return command;
}
