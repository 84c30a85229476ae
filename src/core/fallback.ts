// Finds a later backend for a kernel that the engine's own cannot run, or runs dearly. It is loaded only then.
import type { DownlevelError } from '../ir/errors.js';
import type { BackendName } from './backend.js';
import type { Dispatch } from './commands.js';
import type { Placement, Recipe } from './compile.js';
import type { Device } from './device.js';
import { warn } from './events.js';
import { dispatch } from './execute.js';
import type { Runtime } from './runtime.js';
import { transfers } from './transfers.js';

/** Warns of a move, and gives the notes that explain it. */
function announce(note: string, main: BackendName): string[] {
  warn(note);
  return [note, `Data that it shares with work on ${main} moves through the host each time that it has changed.`];
}

/** Rejects with `refusal`, the reason that `from` gave, if no later backend can run the program either. */
export async function fallBack(
  runtime: Runtime,
  { program, options, refusals }: Recipe,
  from: Device,
  refusal: DownlevelError,
): Promise<Placement> {
  const { selection } = runtime;
  runtime.transfers = transfers;
  const main = selection.main.backend.name;
  for (const name of selection.after(from.backend.name)) {
    runtime.checkAlive();
    const device = refusals.has(name) ? undefined : await selection.open(name);
    const compiled = await device?.compile(program, options).catch((error: DownlevelError) => {
      if (error.code !== 'unsupported') throw error;
    });
    if (!device || !compiled) continue;
    runtime.checkAlive();
    const note = `'${program.entry.name}' runs on ${name}, since ${from.backend.name} cannot run it: ${refusal.message}`;
    selection.note(device, false, `runs the kernels that ${main} cannot`);
    return { device, compiled, notes: announce(note, main) };
  }
  throw refusal;
}

/** Moves a kernel off its device for good, or rejects with `refusal`. */
export async function moveKernel(runtime: Runtime, { kernel }: Dispatch, refusal: DownlevelError): Promise<void> {
  const { device } = kernel;
  Object.assign(kernel, await fallBack(runtime, kernel, device, refusal));
  kernel.refusals.set(device.backend.name, refusal);
}

/** Moves a kernel for the sake of speed. It stays on `wasm`, so that its data does not go back and forth. */
export async function moveToWasm(runtime: Runtime, { kernel }: Dispatch, reason: string): Promise<void> {
  const { selection } = runtime;
  const { program, options } = kernel;
  runtime.transfers = transfers;
  const device = await selection.open('wasm');
  if (!device) return;
  const compiled = await device.compile(program, options);
  const main = selection.main.backend.name;
  const note = `'${program.entry.name}' runs on wasm, which is cheaper: on ${kernel.device.backend.name}, ${reason}.`;
  selection.note(device, false, `runs the kernels that are dear on ${main}`);
  Object.assign(kernel, { device, compiled, notes: announce(note, main) });
}

/** Moves the kernel of a dispatch that was left half done, and has that done again from good inputs. */
export async function redoElsewhere(runtime: Runtime, command: Dispatch, error: DownlevelError): Promise<void> {
  const { device, slots } = command.kernel;
  await moveKernel(runtime, command, error);
  if (runtime.queue.journal.complete) runtime.interrupt({ kind: 'unfinished', device, error });
  // With no checkpoint to go back to, the inputs are good only if the kernel writes none of them.
  else if (!runtime.recovery && !slots.some(({ reads, writes }) => reads && writes)) return dispatch(runtime, command);
  throw error;
}
