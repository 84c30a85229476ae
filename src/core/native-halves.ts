// Compiles a kernel that enables f16 for a device that has it.
import type { DownlevelError } from '../ir/errors.js';
import { keepHalves } from '../ir/halves/keep-halves.js';
import type { Program } from '../ir/nodes.js';
import type { Backend, CompileOptions, DeviceKernel } from './backend.js';
import { download } from './deadline.js';
import { withLoweredBindings } from './half-bindings.js';

export async function compileWithHalves(
  backend: Backend,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  // The reference takes the IR as the front end made it.
  if (backend.name === 'cpu') return backend.compile(original, options);
  const lowering = await keepHalves(original, download);
  const { program } = lowering;
  // A program that has been rewritten is no longer what its source says.
  const unchecked = options.unchecked && program === original;
  try {
    return withLoweredBindings(await backend.compile(program, { ...options, unchecked }), lowering);
  } catch (error) {
    if ((error as DownlevelError).code !== 'unsupported') throw error;
    // Firefox has halves, but not every built-in for them.
    return (await download(import('./rounded-halves.js'))).compileWithHalves(backend, original, options);
  }
}
