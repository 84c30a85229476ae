// Binds a kernel that enables f16, so that a backend meets only whole words.
import { isRagged } from '../ir/halves/lengths.js';
import type { Lowering } from '../ir/halves/lowering.js';
import { holdsHalves, inWholeWords } from '../ir/halves/units.js';
import { roundUp, runtimeArrayOf } from '../ir/layout.js';
import type { Global } from '../ir/nodes.js';
import type { PointerType } from '../ir/types.js';
import type { Binding, BufferBinding, DeviceKernel } from './backend.js';

/** A buffer has padding to the end of its last word, which a binding takes in only if a half may lie in that word. */
function toWholeWords(global: Global, binding: Binding): Binding {
  if (binding.kind === 'bytes') return { ...binding, bytes: inWholeWords(binding.bytes) };
  if (binding.kind !== 'buffer') return binding;
  const { target } = global.type as PointerType;
  const mayEndInHalf = runtimeArrayOf(target) ? isRagged(global) : holdsHalves(target);
  return { ...binding, byteLength: roundUp(binding.byteLength - (mayEndInHalf ? 0 : 2), 4) };
}

/** Names each buffer that is stored to by halves of words, which take `cost`. */
export function notesOnStores({ buffers }: Lowering, cost: string): string[] {
  return [...buffers]
    .filter(([, { storesLoneHalves }]) => storesLoneHalves)
    .map(
      ([{ name }]) => `Stores to half of a word of '${name}' take ${cost}. A whole vec2h or vec4h is a plain store.`,
    );
}

/** Lets the kernel of a lowered program take the original's bindings. `ownNotes` join its explanation. */
export function withLoweredBindings(
  kernel: DeviceKernel,
  { buffers, lengths }: Lowering,
  ownNotes: readonly string[] = [],
): DeviceKernel {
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
