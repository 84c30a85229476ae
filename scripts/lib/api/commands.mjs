// Reads the command line's commands and flags from its own help.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildCli } from '../build-cli.mjs';

/** The left column of a help text. */
const termsOf = (help) => [...help.matchAll(/^ {2}(\S.*?) {2}/gm)].map(([, term]) => term);

async function read() {
  const folder = mkdtempSync(join(tmpdir(), 'downlevel-help-'));
  try {
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    const cli = await buildCli(folder);
    const help = async (...words) => (await promisify(execFile)(process.execPath, [cli, ...words, '--help'])).stdout;
    const commands = termsOf(await help()).map(async (usage) => {
      const [name] = usage.split(' ');
      return { name, usage, flags: termsOf(await help(name)) };
    });
    return await Promise.all(commands);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

let commands;

/** Gives each command's `name`, `usage` and `flags`, such as `'--backend LIST'`. */
export function readCommands() {
  return (commands ??= read());
}
