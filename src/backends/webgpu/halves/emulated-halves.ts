// Compiles a kernel that enables f16 for a device that lacks it, or has refused the kernel's use of it.
import type { CompileOptions, DeviceKernel } from '../../../core/backend.js';
import { noteOnLoneHalves, noteOnRounding } from '../../../ir/halves/notes.js';
import type { Program } from '../../../ir/nodes.js';
import { exposeResources } from '../wgsl/assemble.js';
import { withLoweredBindings, type Compile, type Lowering } from './bindings.js';
import { Lengths } from './lengths.js';
import { lowerBuffers } from './lower-buffers.js';
import { lowerValues } from './lower-values.js';

/** Gives a program with no `f16`, whose buffers are laid out as the original's. */
export async function emulateHalves(original: Program, why: string): Promise<Lowering> {
  const lengths = Lengths.of(original);
  const { program, buffers, withLoneHalves } = lowerBuffers(await exposeResources(original), lengths);
  const onStores = [...withLoneHalves].map((buffer) => noteOnLoneHalves(buffer, 'two atomics each'));
  return { program: lowerValues(program), buffers, lengths, notes: [noteOnRounding(why), ...onStores] };
}

export async function compileWithHalves(
  compile: Compile,
  original: Program,
  options: CompileOptions,
  why = 'has no f16',
): Promise<DeviceKernel> {
  const lowering = await emulateHalves(original, why);
  // The program is no longer what its source says.
  return withLoweredBindings(await compile(lowering.program, { ...options, unchecked: false }), lowering);
}
