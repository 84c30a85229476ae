// Compiles a kernel that enables f16 for a device that lacks it, or has refused the kernel's use of it.
import { emulateHalves, MEDIUMP, ROUNDED } from '../ir/halves/index.js';
import type { Lowering } from '../ir/halves/lowering.js';
import type { Program } from '../ir/nodes.js';
import type { Backend, CompileOptions, DeviceKernel } from './backend.js';
import { download } from './deadline.js';
import { withLoweredBindings } from './half-bindings.js';

function notesOnStores({ buffers }: Lowering): string[] {
  const sharing = [...buffers].filter(([, { storesLoneHalves }]) => storesLoneHalves);
  return sharing.map(([{ name }, { overlay }]) => {
    const cost = overlay ? 'a scratch buffer of twice its size, and a pass to merge that' : 'two atomics each';
    return `Stores to half of a word of '${name}' take ${cost}. A whole vec2h or vec4h is a plain store.`;
  });
}

export async function compileWithHalves(
  backend: Backend,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const emulation = backend.name === 'webgl2' ? MEDIUMP : ROUNDED;
  const lowering = await emulateHalves(original, emulation, download);
  const overlaid = [...lowering.buffers.values()].filter(({ overlay }) => overlay);
  const [compiled, forOverlays] = await Promise.all([
    // The program is no longer what its source says.
    backend.compile(lowering.program, { ...options, unchecked: false }),
    overlaid.length ? download(import('./half-overlays.js')) : undefined,
  ]);
  const kernel = (await forOverlays?.withOverlays(backend, compiled, overlaid, options)) ?? compiled;
  const why = backend.nativeHalves ? "refused this kernel's use of f16" : 'has no f16';
  const ownNotes = notesOnStores(lowering);
  if (emulation === ROUNDED) ownNotes.unshift(`The device ${why}, so each result is worked out as an f32 and rounded.`);
  return {
    ...withLoweredBindings(kernel, lowering),
    explain() {
      const { passes, notes } = kernel.explain();
      return { passes, notes: [...notes, ...ownNotes] };
    },
  };
}
