// A dispatch may turn out to have failed after later commands have run. This follows its results through them.
import type { DownlevelError } from '../ir/errors.js';
import { outputsOf, type Command, type Dispatch, type Place, type Taints } from './commands.js';
import { overlap, subtract } from './regions.js';
import type { Resource, SpoiltPart } from './resource.js';

export function taintOf(taints: Taints, { resource, regions }: Place): DownlevelError | undefined {
  return taints.get(resource)?.find((part) => regions.some((region) => overlap(part, region)))?.error;
}

function inputsOf(command: Command): Place[] {
  if (command.op === 'copy') return [command.source];
  if (command.op !== 'dispatch') return [];
  const read = command.values.filter((_, at) => command.kernel.slots[at].reads);
  return [...read, command.size].filter((value) => 'resource' in value);
}

/** `since` is the failed dispatch and all that has run after it. Says whether a waiting `finish` will report it. */
export function spread(since: readonly [Dispatch, ...Command[]], error: DownlevelError): boolean {
  const taints = new Map<Resource, SpoiltPart[]>();
  let reported = false;
  for (const command of since) {
    const tainted = command === since[0] || inputsOf(command).some((input) => taintOf(taints, input));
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
