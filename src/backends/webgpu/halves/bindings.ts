// Binds a kernel that enables f16, so that the device meets only whole words.
import type { Backend, Binding, BufferBinding, DeviceKernel } from '../../../core/backend.js';
import { holdsHalves, inWholeWords } from '../../../ir/halves/units.js';
import { roundUp, runtimeArrayOf } from '../../../ir/layout.js';
import type { Global, Program } from '../../../ir/nodes.js';
import { isRagged, type Lengths } from './lengths.js';
import { targetOf } from './paths.js';

/** Compiles a program as it stands. */
export type Compile = Backend['compile'];

/** A program with halves, once it is ready for a device. */
export interface Lowering {
  readonly program: Program;
  /** What stands for each of the original's buffers that has changed. */
  readonly buffers?: ReadonlyMap<Global, Global>;
  readonly lengths: Lengths;
  /** For `explain()`. */
  readonly notes: readonly string[];
}

/** A buffer has padding to the end of its last word, which a binding takes in only if a half may lie in that word. */
function toWholeWords(global: Global, binding: Binding): Binding {
  if (binding.kind === 'bytes') return { ...binding, bytes: inWholeWords(binding.bytes) };
  if (binding.kind !== 'buffer') return binding;
  const target = targetOf(global);
  const mayEndInHalf = runtimeArrayOf(target) ? isRagged(global) : holdsHalves(target);
  return { ...binding, byteLength: roundUp(binding.byteLength - (mayEndInHalf ? 0 : 2), 4) };
}

/** Lets the kernel of a lowered program take the original's bindings. */
export function withLoweredBindings(
  kernel: DeviceKernel,
  { buffers, lengths, notes: ownNotes }: Lowering,
): DeviceKernel {
  return {
    dispatch(given, size, fail) {
      const bindings = new Map<Global, Binding>();
      for (const [global, binding] of given) {
        bindings.set(buffers?.get(global) ?? global, toWholeWords(global, binding));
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
