// A dispatch may turn out to have failed after later commands have run. This follows its results through them.
// It is loaded at the first such failure.
import type { DownlevelError } from '../ir/errors.js';
import { outputsOf, type Command, type Dispatch, type Place } from './commands.js';
import type { Device } from './device.js';
import { overlap, subtract } from './regions.js';
import type { Resource, SpoiltPart } from './resource.js';
import type { Runtime } from './runtime.js';

/** The parts of each resource that hold a failed dispatch's results, or what was computed from them. */
export class Taints extends Map<Resource, readonly SpoiltPart[]> {
  errorIn({ resource, regions }: Place): DownlevelError | undefined {
    return this.get(resource)?.find((part) => regions.some((region) => overlap(part, region)))?.error;
  }
}

function inputsOf(command: Command): Place[] {
  if (command.op === 'copy') return [command.source];
  if (command.op !== 'dispatch') return [];
  const read = command.values.filter((_, at) => command.kernel.slots[at].reads);
  return [...read, command.size].filter((value) => 'resource' in value);
}

/** `since` is the failed dispatch and all that has run after it. Says whether a waiting `finish` will report it. */
function spread(since: readonly [Dispatch, ...Command[]], error: DownlevelError): boolean {
  const taints = new Taints();
  let reported = false;
  for (const command of since) {
    const tainted = command === since[0] || inputsOf(command).some((input) => taints.errorIn(input));
    if (tainted) command.error ??= error;
    if (command.op === 'observe') command.taint?.(taints);
    if (command.op === 'ask' && command.open) {
      const { question } = command.open;
      if (question.reports ? !reported && (reported = true) : question.taint?.(taints)) command.error ??= error;
    }
    // Where a dispatch's stores landed is not known, so it mends nothing.
    if (!tainted && command.op === 'dispatch') continue;
    for (const { resource, regions } of outputsOf(command)) {
      for (const region of regions) {
        const rest = taints.get(resource)?.flatMap((part) => subtract(part, region)) ?? [];
        taints.set(resource, tainted ? [...rest, { ...region, error }] : rest);
      }
    }
  }
  for (const [resource, parts] of taints) resource.spoil(parts, error);
  return reported;
}

/** Fails a dispatch that `device` ran in that `round` of the queue, and that has already returned. */
export function failDispatch(
  runtime: Runtime,
  command: Dispatch,
  device: Device,
  round: number,
  error: DownlevelError,
): void {
  if (command.error || device.lost || round !== runtime.queue.round) return;
  const { log, cursor } = runtime.queue.journal;
  const at = log.lastIndexOf(command, cursor);
  if (at < 0) return device.failUnconfirmed(error);
  if (!spread([command, ...log.slice(at + 1, cursor)], error)) runtime.failure ??= error;
  runtime.events.announce(error);
}
