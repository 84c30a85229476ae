// A headless Chrome, driven over its DevTools pipe, so that the package needs no browser driver and opens no port.
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { within } from '../../core/deadline.js';

const FLAGS = [
  '--headless=new',
  '--remote-debugging-pipe',
  '--window-size=1280,800',
  '--no-first-run',
  '--no-startup-window',
  '--mute-audio',
  '--password-store=basic',
  '--use-mock-keychain',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-dev-shm-usage',
  '--disable-background-timer-throttling',
  // Or one run's lost contexts would count against the next.
  '--disable-domain-blocking-for-3d-apis',
  '--enable-unsafe-webgpu',
];
const START_SECONDS = 60;
const CLOSE_SECONDS = 5;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The protocol's parameters, which each listener knows the shape of. */
export type Listener = (params: never, sessionId: string | undefined) => void;

interface Message {
  readonly id?: number;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
  readonly method?: string;
  readonly params?: unknown;
  readonly sessionId?: string;
}

export class Browser {
  /** Why it is no longer running. */
  ended?: Error;
  private readonly child: ChildProcess;
  private readonly exit: Promise<void>;
  private readonly folder = mkdtempSync(join(tmpdir(), 'downlevel-'));
  private readonly calls = new Map<number, (answer: Message) => void>();
  private readonly listeners = new Set<Readonly<Record<string, Listener>>>();
  private lastId = 0;

  static async launch(path: string, flags: readonly string[]): Promise<Browser> {
    const browser = new Browser(path, flags);
    try {
      await within(START_SECONDS, 'unavailable', `starting ${path}`, browser.send('Browser.getVersion'));
      return browser;
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  private constructor(path: string, flags: readonly string[]) {
    // Chrome refuses to use its sandbox as root, as in most containers.
    const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const args = [...FLAGS, ...sandbox, `--user-data-dir=${this.folder}`, ...flags];
    const child = (this.child = spawn(path, args, { stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] }));
    let log = '';
    child.stderr!.on('data', (text) => (log = (log + text).slice(-8192)));
    this.exit = new Promise((resolve) => {
      const end = (cause: string): void => {
        this.ended ??= new Error(`the browser ${path} stopped: ${cause}`);
        for (const answer of this.calls.values()) answer({ error: this.ended });
        resolve();
      };
      child.on('error', ({ message }) => end(message));
      child.on('exit', (code, signal) => end(causeIn(log) ?? signal ?? `its exit status was ${code}`));
    });
    // Its exit says more than a broken pipe does.
    for (const pipe of child.stdio) pipe?.on('error', () => {});
    let unread = '';
    (child.stdio[4] as Readable).setEncoding('utf8').on('data', (text: string) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop()!;
      for (const message of messages) this.receive(JSON.parse(message));
    });
    for (const signal of SIGNALS) process.on(signal, this.interrupt);
  }

  send<Result = unknown>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (this.ended) return Promise.reject(this.ended);
    const id = ++this.lastId;
    (this.child.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => {
      this.calls.set(id, ({ result, error }) => {
        this.calls.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result as Result);
      });
    });
  }

  /** Takes listeners by the names of their events. Returns a function that unsubscribes. */
  on(listeners: Readonly<Record<string, Listener>>): () => void {
    this.listeners.add(listeners);
    return () => void this.listeners.delete(listeners);
  }

  async close(): Promise<void> {
    for (const signal of SIGNALS) process.off(signal, this.interrupt);
    this.send('Browser.close').catch(() => {});
    const timer = setTimeout(() => this.child.kill('SIGKILL'), 1000 * CLOSE_SECONDS);
    await this.exit;
    clearTimeout(timer);
    for (const pipe of this.child.stdio) pipe?.destroy();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    void this.close().finally(() => process.exit(128 + constants.signals[signal]));
  };

  private receive(message: Message): void {
    const { id, method, params, sessionId } = message;
    if (id) this.calls.get(id)?.(message);
    else for (const listeners of this.listeners) listeners[method!]?.(params as never, sessionId);
  }
}

function causeIn(log: string): string | undefined {
  if (/No usable sandbox|SUID sandbox/.test(log))
    return 'it has no sandbox here (--browser-arg=--no-sandbox goes without)';
  const lines = log.split('\n').filter((line) => line.trim());
  return lines.find((line) => line.includes('FATAL')) ?? lines.pop();
}
