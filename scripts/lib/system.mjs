// What this machine has installed, and how to install more.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findCommand(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

export function run(file, args) {
  execFileSync(file, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

export const canUseApt = () => process.getuid?.() === 0 && Boolean(findCommand('apt-get'));

export function aptInstall(packages) {
  run('apt-get', ['update']);
  run('apt-get', ['install', '-y', '--no-install-recommends', ...packages]);
}

/** Whether this is Linux with Mesa's EGL driver and the GLES library through which Chromium reaches it. */
export function hasMesa() {
  if (process.platform !== 'linux') return false;
  const folders = ['/usr/lib', '/usr/lib64', '/usr/lib/x86_64-linux-gnu', '/usr/lib/aarch64-linux-gnu'];
  const libraries = new Set(folders.filter(existsSync).flatMap((folder) => readdirSync(folder)));
  return ['libEGL.so.1', 'libEGL_mesa.so.0', 'libGLESv2.so.2', 'dri'].every((name) => libraries.has(name));
}
