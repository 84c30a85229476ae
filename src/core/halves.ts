// Compiles and binds a kernel that enables f16, so that a backend meets only whole words, and no half that it lacks.
import type { DownlevelError } from '../ir/errors.js';
import { emulateHalves, keepHalves, MEDIUMP, ROUNDED, type Lowering } from '../ir/halves/index.js';
import { isRagged } from '../ir/halves/lengths.js';
import { holdsHalves, inWholeWords } from '../ir/halves/units.js';
import { roundUp, runtimeArrayOf } from '../ir/layout.js';
import type { Global, Program } from '../ir/nodes.js';
import type { PointerType } from '../ir/types.js';
import type { Backend, Binding, BufferBinding, CompileOptions, DeviceKernel } from './backend.js';
import { download } from './deadline.js';

/** A buffer has padding to the end of its last word, which a binding takes in only if a half may lie in that word. */
function toWholeWords(global: Global, binding: Binding): Binding {
  if (binding.kind === 'bytes') return { ...binding, bytes: inWholeWords(binding.bytes) };
  if (binding.kind !== 'buffer') return binding;
  const { target } = global.type as PointerType;
  const mayEndInHalf = runtimeArrayOf(target) ? isRagged(global) : holdsHalves(target);
  return { ...binding, byteLength: roundUp(binding.byteLength - (mayEndInHalf ? 0 : 2), 4) };
}

function notesOnStores({ buffers }: Lowering): string[] {
  const sharing = [...buffers].filter(([, { storesLoneHalves }]) => storesLoneHalves);
  return sharing.map(([{ name }, { overlay }]) => {
    const cost = overlay ? 'a scratch buffer of twice its size, and a pass to merge that' : 'two atomics each';
    return `Stores to half of a word of '${name}' take ${cost}. A whole vec2h or vec4h is a plain store.`;
  });
}

/** Lets the kernel of a lowered program take the original's bindings. */
function withLoweredBindings(kernel: DeviceKernel, { buffers, lengths }: Lowering, ownNotes: string[]): DeviceKernel {
  return {
    dispatch(given, size, fail) {
      const bindings = new Map<Global, Binding>();
      for (const [global, binding] of given) {
        bindings.set(buffers.get(global)?.words ?? global, toWholeWords(global, binding));
      }
      if (lengths.uniform) {
        const bytes = lengths.pack((global) => (given.get(global) as BufferBinding).byteLength);
        bindings.set(lengths.uniform, { kind: 'bytes', bytes });
      }
      return kernel.dispatch(bindings, size, fail);
    },
    explain() {
      const { passes, notes } = kernel.explain();
      return { passes, notes: [...notes, ...ownNotes] };
    },
  };
}

export async function compileWithHalves(
  backend: Backend,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  // The reference takes the IR as the front end made it.
  if (backend.name === 'cpu') return backend.compile(original, options);

  async function build(lowering: Lowering, notes: readonly string[]): Promise<DeviceKernel> {
    const { program, buffers } = lowering;
    const overlaid = [...buffers.values()].filter(({ overlay }) => overlay);
    const [compiled, forOverlays] = await Promise.all([
      // A program that has been rewritten is no longer what its source says.
      backend.compile(program, { ...options, unchecked: options.unchecked && program === original }),
      overlaid.length ? download(import('./half-overlays.js')) : undefined,
    ]);
    const kernel = (await forOverlays?.withOverlays(backend, compiled, overlaid, options)) ?? compiled;
    return withLoweredBindings(kernel, lowering, [...notes, ...notesOnStores(lowering)]);
  }
  const emulate = async (why: string): Promise<DeviceKernel> =>
    build(await emulateHalves(original, ROUNDED, download), [
      `The device ${why}, so each result is worked out as an f32 and rounded.`,
    ]);

  if (backend.name === 'webgl2') return build(await emulateHalves(original, MEDIUMP, download), []);
  if (!backend.nativeHalves) return emulate('has no f16');
  // Firefox has halves, but not every built-in for them.
  return build(await keepHalves(original, download), []).catch((error: DownlevelError) => {
    if (error.code !== 'unsupported') throw error;
    return emulate("refused this kernel's use of f16");
  });
}
