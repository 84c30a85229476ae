// Compiles a kernel that enables f16 for WebGL2.
import { emulateHalves } from '../ir/halves/index.js';
import { MEDIUMP } from '../ir/halves/mediump.js';
import type { Program } from '../ir/nodes.js';
import type { Backend, CompileOptions, DeviceKernel } from './backend.js';
import { download } from './deadline.js';
import { notesOnStores, withLoweredBindings } from './half-bindings.js';
import { withOverlays } from './half-overlays.js';

export async function compileWithHalves(
  backend: Backend,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const lowering = await emulateHalves(original, MEDIUMP, download);
  // The program is no longer what its source says.
  const kernel = await backend.compile(lowering.program, { ...options, unchecked: false });
  const overlaid = [...lowering.buffers.values()].filter(({ overlay }) => overlay);
  const merged = overlaid.length ? await withOverlays(backend, kernel, overlaid, options) : kernel;
  const notes = notesOnStores(lowering, 'a scratch buffer of twice its size, and a pass to merge that');
  return withLoweredBindings(merged, lowering, notes);
}
