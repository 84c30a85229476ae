// Installs the working tree as a user would, in projects outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../../scripts/lib/paths.mjs';

export const INSTALL_TIMEOUT = 300_000;
const NOT_SOURCE = ['.git', 'node_modules', 'dist', 'build'];

/** Runs a command to its end, and gives its `status`, its `stdout`, and both streams as `output`. */
export function attempt(cwd, command, ...args) {
  const env = { ...process.env, NO_COLOR: '1', NEXT_TELEMETRY_DISABLED: '1' };
  const options = { cwd, env, timeout: INSTALL_TIMEOUT, shell: process.platform === 'win32' };
  return new Promise((resolve) =>
    execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, output: stdout + stderr }),
    ),
  );
}

/** Gives a command's stdout, or throws if it fails. */
export async function run(cwd, ...command) {
  const { status, stdout, output } = await attempt(cwd, ...command);
  if (status !== 0) throw new Error(`${command.join(' ')} ended with ${status}:\n${output}`);
  return stdout;
}

/** A new folder, which lasts until the process exits. */
export function makeFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'downlevel-'));
  process.setMaxListeners(process.getMaxListeners() + 1);
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function copySource() {
  const copy = makeFolder();
  for (const entry of readdirSync(root).filter((entry) => !NOT_SOURCE.includes(entry))) {
    cpSync(join(root, entry), join(copy, entry), { recursive: true });
  }
  return copy;
}

async function pack() {
  const copy = copySource();
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  await run(copy, 'npm', 'pack');
  const name = readdirSync(copy).find((entry) => entry.endsWith('.tgz'));
  return join(copy, name);
}

let packing = process.env.DOWNLEVEL_TARBALL;

/** The path of the packed package. It is built once for all tests, or not at all if `DOWNLEVEL_TARBALL` names one. */
export async function tarball() {
  return (packing ??= pack());
}

export async function gitUrl() {
  const copy = copySource();
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  await run(copy, 'git', 'init');
  await run(copy, 'git', 'add', '.');
  await run(copy, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Copy');
  return `git+${pathToFileURL(copy)}`;
}

/** Copies a folder of the checkout, and installs the package in the copy. Gives the copy's path. */
export async function createProject(template, source = tarball()) {
  const project = makeFolder();
  cpSync(join(root, template), project, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  if (!existsSync(join(project, 'package.json'))) writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await source);
  return project;
}
