// Runs before the scripts of a page, frame or worker. It imposes a backend and test mode, and reports what happens.
import type { Engine, EngineOptions } from '../../core/api/engine.js';
import type { Kernel } from '../../core/api/kernel.js';
import type { DownlevelError } from '../../ir/errors.js';
import { imitate } from '../../verify/profiles/index.js';
import { Tally } from '../../verify/report/tally.js';
import { spellOutNumbers } from '../json.js';
import type { AgentGlobals, Status } from './messages.js';

const SEND_MILLISECONDS = 50;
/** Nothing says that `createEngine` has failed, so it is waited for only a little past its own deadline. */
const START_MILLISECONDS = 20_000;

const scope = globalThis as typeof globalThis & AgentGlobals;
const { backend, profile } = scope.__downlevelTarget;
const tally = new Tally();
const engines: Engine[] = [];
const kernels = new Set<Kernel>();
/** A timer for each engine that is starting. */
const starting: ReturnType<typeof setTimeout>[] = [];
let compiling = 0;
let start: Pick<Status, 'device' | 'unavailable'> = {};
let isSendDue = false;
/** What `countEntries` gave at the last sending. */
let entriesSent = 0;

function countEntries(): number {
  return tally.kernels.length + tally.findings.length;
}

function send(): void {
  isSendDue = false;
  entriesSent = countEntries();
  const status: Status = {
    ...start,
    kernels: tally.kernels,
    findings: tally.findings,
    engines: engines.length,
    progress: engines.length + kernels.size + tally.kernels.length,
    busy: starting.length + compiling > 0,
  };
  scope.__downlevelSend(JSON.stringify(status, spellOutNumbers));
}

/** A new verdict or finding goes at once, since the page may be about to leave, or its worker to be ended. */
function changed(): void {
  if (countEntries() > entriesSent) return send();
  if (!isSendDue) setTimeout(send, SEND_MILLISECONDS);
  isSendDue = true;
}

function fail(error: unknown): void {
  tally.addError(error);
  changed();
}

function endStart(): void {
  clearTimeout(starting.shift());
  changed();
}

/** The page may catch a kernel's error and say nothing. */
function watchCompiles(engine: Engine): void {
  const compile = engine.kernel;
  engine.kernel = async (...args) => {
    compiling++;
    changed();
    try {
      const kernel = await compile(...args);
      kernels.add(kernel);
      return kernel;
    } catch (error) {
      if ((error as DownlevelError).code === 'compile') tally.addError(error);
      throw error;
    } finally {
      compiling--;
      changed();
    }
  };
}

function observe(engine: Engine): void {
  const { device, taken, reason } = engine.report.find((each) => each.backend === backend)!;
  if (!engines.length) start = taken ? { device } : { unavailable: reason };
  engines.push(engine);
  tally.watch(engine, changed);
  engine.on('backendchange', ({ from, to, reason }) => tally.note('warning', `moved from ${from} to ${to}: ${reason}`));
  watchCompiles(engine);
  endStart();
}

/** `createEngine` reads this as it begins. With `cpu` behind it, an engine starts and can say why the backend did not. */
function imposedOptions(): EngineOptions {
  starting.push(setTimeout(endStart, START_MILLISECONDS));
  changed();
  return { backend: [backend, 'cpu'], verify: true, urlFlags: false };
}

function watchConsole(): void {
  const log = console.error;
  console.error = (...values: unknown[]) => {
    const ours = values.find((value) => (value as Error | undefined)?.name === 'DownlevelError');
    const texts = values.filter((value) => value instanceof Error || Object(value) !== value).map(String);
    if (ours) tally.addError(ours);
    else tally.note('warning', `console.error: ${texts.join(' ')}`);
    changed();
    log(...values);
  };
}

if (profile) imitate(profile);
Object.defineProperty(scope, '__downlevelOptions', { get: imposedOptions, configurable: true });
Object.assign(scope, { __downlevelObserver: observe });
scope.__downlevelFinish = async () => {
  // Each failure has come as an event.
  await Promise.allSettled(engines.map(async (engine) => engine.finish()));
  send();
};
watchConsole();
scope.addEventListener('error', ({ error, message }) => fail(error ?? message));
scope.addEventListener('unhandledrejection', ({ reason }) => fail(reason));
scope.addEventListener('pagehide', send);
