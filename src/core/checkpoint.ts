// A checkpoint reads back what the device has computed since the last one, so that the log before it can go.
import { outputsOf, type Ask, type Command, type Question } from './commands.js';
import { LEAST_MILLISECONDS } from './journal.js';
import { subtract } from './regions.js';
import type { Resource, Saved } from './resource.js';
import type { Runtime } from './runtime.js';
import type { Taints } from './taint.js';

/** The time between checkpoints, as a multiple of the time that the last one took. */
const PACE = 50;

/** One thing's part of a checkpoint that is under way. */
export interface Draft {
  readonly ready?: Promise<unknown>;
  taint?(taints: Taints): void;
  /** Makes it the state to go back to. */
  commit(): void;
}

/** The resources whose contents the host cannot work out from what it has saved and written. */
function computedBy(commands: readonly Command[], unsaved: Iterable<Resource>): Set<Resource> {
  const resources = new Set(unsaved);
  for (const command of commands) {
    if (command.op === 'release') resources.delete(command.resource);
    if (command.op === 'write' && !command.uploaded) continue;
    for (const { resource } of outputsOf(command)) resources.add(resource);
  }
  return resources;
}

function draftOf(resource: Resource, unsaved: Set<Resource>): Draft {
  resource.spoiltBy([]);
  const saved: Saved = { levels: [...resource.saved.levels], spoilt: resource.spoilt };
  // With no copy on any device, every command that was to change it has failed.
  const levels = resource.copies.length ? resource.levels : [];
  return {
    ready: Promise.all(levels.map(async (level, index) => (saved.levels[index] = await resource.read(level)))),
    taint(taints) {
      for (const part of taints.get(resource) ?? []) {
        saved.spoilt = [...saved.spoilt.flatMap((other) => subtract(other, part)), part];
      }
    },
    commit() {
      resource.saved = saved;
      unsaved.delete(resource);
    },
  };
}

/**
 * It takes its turn in the queue like a read, and like a read is asked again if the device fails meanwhile. With
 * `recover: false` it reads nothing, and only waits until no command before it can still fail.
 */
export async function takeCheckpoint(runtime: Runtime): Promise<void> {
  const { queue } = runtime;
  const { journal } = queue;
  let drafts: Draft[] = [];

  async function ask(): Promise<void> {
    if (!journal.kept) return;
    const { round } = queue;
    const began = performance.now();
    const own = journal.log[journal.cursor - 1];
    const earlier = journal.log.slice(0, journal.cursor - 1);
    // A question that is still open may have to be asked again, so the log before it must stay.
    const answers = earlier.flatMap((command) => (command as Ask).open?.waiting ?? []);
    const caughtUp = runtime.devicesDone().then(() => performance.now());
    const resources = runtime.recover ? [...computedBy(earlier, journal.unsaved)] : [];
    drafts = resources.map((resource) => draftOf(resource, journal.unsaved));
    if (runtime.recover) for (const keepsake of runtime.keepsakes) drafts.push(...[keepsake.save() ?? []].flat());
    const issuing = performance.now() - began;

    const [readsBegan] = await Promise.all([caughtUp, ...drafts.map(({ ready }) => ready), ...answers]);
    const at = journal.log.indexOf(own);
    if (round !== queue.round || runtime.recovery || at < 0) return;
    journal.fold(at);
    journal.hasGap = false;
    for (const draft of drafts.splice(0)) draft.commit();
    journal.lastSize = resources.reduce((sum, { byteLength }) => sum + byteLength, 0);
    journal.interval = Math.max(LEAST_MILLISECONDS, PACE * (issuing + performance.now() - readsBegan));
  }

  const question: Question<void> = { ask, taint: (taints) => drafts.forEach((draft) => draft.taint?.(taints)) };
  await runtime.ask(question);
}
