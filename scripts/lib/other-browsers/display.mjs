import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const LOG_LENGTH = 2000;
const SIGNALS = ['SIGINT', 'SIGTERM'];

export const makeHome = () => mkdtempSync(join(tmpdir(), 'downlevel-browser-'));

/**
 * Starts a command on a virtual display of its own, with `home` as its home folder. `ended` gives the reason if it
 * stops by itself. `close` ends it and all that it started, and removes `home`.
 */
export function startOnDisplay(command, home) {
  // A proxy would stand between the browser and 127.0.0.1, and Wayland would take the window off our display.
  const inherited = Object.entries(process.env).filter(([name]) => !/_proxy$|^XDG_.*_HOME$|^WAYLAND_/i.test(name));
  const env = { ...Object.fromEntries(inherited), HOME: home, TMPDIR: home, MOZ_CRASHREPORTER_DISABLE: '1' };
  const child = spawn('xvfb-run', ['-a', ...command], { env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => (log = (log + text).slice(-LOG_LENGTH)));
  const ended = new Promise((resolve) => {
    child.on('error', resolve);
    child.on('exit', (status) => resolve(new Error(`${command[0]} ended with status ${status}.\n${log}`)));
  });

  async function close() {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    try {
      process.kill(-child.pid);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
    await ended;
    child.stderr.destroy();
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
  // The command has its own process group, which Ctrl+C does not reach.
  const interrupt = () => close().finally(() => process.exit(1));
  for (const signal of SIGNALS) process.once(signal, interrupt);
  return { ended, close };
}
