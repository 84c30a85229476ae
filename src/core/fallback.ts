// Finds a later backend for a kernel that the engine's own cannot run. It is loaded only then.
import type { DownlevelError } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import type { CompileOptions } from './backend.js';
import type { Placement } from './compile.js';
import { warn } from './events.js';
import type { Runtime } from './runtime.js';

/** Rejects with `refusal`, the main backend's reason, if no later one can run the program either. */
export async function fallBack(
  runtime: Runtime,
  program: Program,
  options: CompileOptions,
  refusal: DownlevelError,
): Promise<Placement> {
  const { selection } = runtime;
  const main = selection.main.backend.name;
  for (const name of selection.later) {
    runtime.checkAlive();
    const device = await selection.open(name);
    const compiled = await device?.compile(program, options).catch((error: DownlevelError) => {
      if (error.code !== 'unsupported') throw error;
    });
    if (!device || !compiled) continue;
    runtime.checkAlive();
    const note = `'${program.entry.name}' runs on ${name}, since ${main} cannot run it: ${refusal.message}`;
    warn(note);
    selection.note(device, false, `runs the kernels that ${main} cannot`);
    const trips = `Data that it shares with work on ${main} moves through the host each time that it has changed.`;
    return { device, compiled, notes: [note, trips] };
  }
  throw refusal;
}
