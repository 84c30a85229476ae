// Compiles a kernel that enables f16 for wasm, or for a WebGPU device that lacks it or has refused the kernel's use of it.
import { emulateHalves, ROUNDED } from '../ir/halves/index.js';
import type { Program } from '../ir/nodes.js';
import type { Backend, CompileOptions, DeviceKernel } from './backend.js';
import { download } from './deadline.js';
import { notesOnStores, withLoweredBindings } from './half-bindings.js';

export async function compileWithHalves(
  backend: Backend,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const lowering = await emulateHalves(original, ROUNDED, download);
  // The program is no longer what its source says.
  const kernel = await backend.compile(lowering.program, { ...options, unchecked: false });
  const why = backend.nativeHalves ? "refused this kernel's use of f16" : 'has no f16';
  const note = `The device ${why}, so each result is worked out as an f32 and rounded.`;
  return withLoweredBindings(kernel, lowering, [note, ...notesOnStores(lowering, 'two atomics each')]);
}
