// Gets the engine going again after a device has failed. It is loaded with the first checkpoint, or at the failure.
import { DownlevelError } from '../ir/errors.js';
import type { BackendName } from './backend.js';
import type { Command } from './commands.js';
import type { Device, Incident } from './device.js';
import type { Runtime } from './runtime.js';
import { openAfter } from './successor.js';
import { transfers } from './transfers.js';

export { takeCheckpoint } from './checkpoint.js';

/** How many times in a row a device may fail, with no answer from it in between, before it is given up. */
const MOST_STALLS = 4;
/** A browser whose GPU process is restarting may refuse at first. */
const RETRY_MILLISECONDS = [0, 100, 500];

interface History {
  /** The backends that have had their second chance. */
  readonly retried: Set<BackendName>;
  stalls: number;
  answered: number;
}

const histories = /* @__PURE__ */ new WeakMap<Runtime, History>();

async function reopen({ selection }: Runtime, name: BackendName): Promise<Device | undefined> {
  const began = performance.now();
  for (const delay of RETRY_MILLISECONDS) {
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    selection.attempts.delete(name);
    const device = await selection.open(name);
    // A slow refusal is a deadline running out, which another try would only repeat.
    if (device || performance.now() - began > 2000) return device;
  }
  return undefined;
}

function adopt(runtime: Runtime, device: Device, { error }: Incident): void {
  const { selection } = runtime;
  const [from, to] = [selection.main.backend.name, device.backend.name];
  const reason = error.message;
  if (from !== to) {
    selection.note(selection.main, false, `given up: ${reason}`);
    selection.later = selection.after(to);
  }
  for (const other of selection.devices) {
    if (other !== device && !selection.later.includes(other.backend.name)) {
      selection.drop(other, new DownlevelError('lost', reason));
    }
  }
  selection.main = device;
  selection.note(device, true, `${from === to ? 'started again' : `took over from ${from}`}: ${reason}`);
}

/** Takes a device out of use, and says whether the engine has another for its work. */
async function replace(runtime: Runtime, incident: Incident, history: History): Promise<boolean> {
  const { selection } = runtime;
  const { device, kind, error } = incident;
  const { name } = device.backend;
  const mayRetry = kind === 'lost' && history.stalls <= MOST_STALLS;
  const firstLoss = mayRetry && !history.retried.has(name);
  history.retried.add(name);
  if (kind === 'lost') selection.drop(device, error);

  if (device !== selection.main) {
    // Its kernels find their own way, when they are next dispatched.
    const hasNext = !firstLoss && !!(await openAfter(selection, name));
    if (!hasNext && kind !== 'lost') return false;
    if (hasNext || !mayRetry) selection.later = selection.later.filter((other) => other !== name);
    selection.drop(device, new DownlevelError('lost', error.message));
    return true;
  }
  let next = firstLoss ? await reopen(runtime, name) : undefined;
  next ??= await openAfter(selection, name);
  if (mayRetry && !firstLoss) next ??= await reopen(runtime, name);
  if (next) adopt(runtime, next, incident);
  return !!next;
}

/** The dispatches that no answer from a device has vouched for. */
function unconfirmed(log: readonly Command[], cursor: number): Command[] {
  let start = cursor;
  for (let command; (command = log[start - 1]) && (command.op !== 'ask' || command.open || command.error);) start--;
  return log.slice(start, cursor).filter(({ op }) => op === 'dispatch');
}

/** Fails the work that a device keeps dropping, so that running the log again gets past it. */
function abandonWork(runtime: Runtime, { device, error }: Incident, stalls: number): void {
  const { log, cursor } = runtime.queue.journal;
  const why = `${device.backend.name} dropped the same work ${stalls} times, and no other backend is left`;
  if (stalls > MOST_STALLS + 2) throw new DownlevelError('lost', why);
  const failure = new DownlevelError('limit', `${why}: ${error.message}`);
  const suspects = stalls > MOST_STALLS + 1 ? log.slice(0, cursor) : unconfirmed(log, cursor);
  for (const command of suspects) if (command.op === 'dispatch') command.error ??= failure;
  runtime.fail(failure);
}

async function handle(runtime: Runtime, incident: Incident, history: History): Promise<void> {
  const { kind, device } = incident;
  if (kind === 'unfinished' || (kind !== 'lost' && device.lost)) return;
  if (kind === 'corrupt' && history.stalls <= MOST_STALLS) return;
  if (await replace(runtime, incident, history)) {
    if (runtime.selection.main.backend.name !== device.backend.name) history.stalls = 0;
  } else if (kind === 'corrupt') {
    abandonWork(runtime, incident, history.stalls);
  } else {
    const reasons = [...runtime.selection.report.values()].map(({ backend, reason }) => `\n  ${backend}: ${reason}`);
    const why =
      history.stalls > MOST_STALLS ? `it was lost ${history.stalls} times in a row` : 'no backend could start';
    throw new DownlevelError('lost', `${why}:${reasons.join('')}`);
  }
}

/** Deals with every incident, and starts the queue again. It rejects if nothing is left to recover on. */
export async function recover(runtime: Runtime): Promise<void> {
  const { queue, selection, incidents } = runtime;
  const { journal } = queue;
  const history = histories.get(runtime) ?? { retried: new Set(), stalls: 0, answered: 0 };
  histories.set(runtime, history);
  runtime.transfers = transfers;
  if (history.answered !== queue.answered) history.stalls = 0;
  const from = selection.main.backend.name;
  const [{ error }] = incidents;

  if (!journal.complete && unconfirmed(journal.log, journal.cursor).length) runtime.failure ??= error;
  await queue.underWay;
  // A device may report dropped work several times before the queue has stopped.
  if (incidents.some(({ kind }) => kind === 'corrupt')) history.stalls++;
  for (let incident; !runtime.destroyed && (incident = incidents.shift());) {
    if (incident.kind === 'lost') history.stalls++;
    await handle(runtime, incident, history);
  }
  if (runtime.destroyed) return;

  const replay = journal.complete;
  if (replay) {
    journal.cursor = 0;
    runtime.lastReplay = runtime.recoveries + 1;
  } else {
    journal.fold(journal.cursor);
    journal.unsaved.clear();
    journal.hasGap = false;
  }
  runtime.recoveries++;
  journal.log.unshift(...[...runtime.keepsakes].flatMap((keepsake) => keepsake.rewind(replay) ?? []));
  const to = selection.main.backend.name;
  if (from !== to) {
    const reason = error.message;
    runtime.events.emit('backendchange', { from, to, reason }, `moved from ${from} to ${to}: ${reason}`);
  }
  history.answered = queue.answered;
  runtime.recovery = undefined;
  queue.drain();
  // The next failure should not have the same work to do again.
  if (journal.kept) journal.checkpoint();
}
