// `f16` for a device that lacks it. For one that has it, see keep-halves.ts.
import { rootOf, walkProgram, type Program } from '../nodes.js';
import { Lengths } from './lengths.js';
import { lowerBuffers, type LoneHalves } from './lower-buffers.js';
import { Lowerer, lowerValues } from './lower-values.js';
import { passesBuffers, type Download, type Lowering } from './lowering.js';
import { holdsHalves } from './units.js';

/** How a device without halves imitates them. */
export interface Emulation {
  readonly Arithmetic: typeof Lowerer;
  readonly loneHalves: LoneHalves;
}

/** Where atomics are cheap. For WebGL2, see mediump.ts. */
export const ROUNDED: Emulation = { Arithmetic: Lowerer, loneHalves: 'atomics' };

function hasAtomicsAmongHalves(program: Program): boolean {
  let found = false;
  walkProgram(program, ({ op, args }) => (found ||= op === 'atomic' && holdsHalves(rootOf(args[0]).type)));
  return found;
}

/** Gives a program with no `f16`, whose buffers are laid out as the original's. */
export async function emulateHalves(
  original: Program,
  { Arithmetic, loneHalves }: Emulation,
  download: Download = (loading) => loading,
): Promise<Lowering> {
  const lengths = Lengths.of(original);
  const needsExtras = passesBuffers(original) || hasAtomicsAmongHalves(original);
  const extras = needsExtras ? await download(import('./pointers-and-atomics.js')) : undefined;
  const exposed = extras?.specialiseCalls(original) ?? original;
  const { program, buffers } = lowerBuffers(exposed, lengths, loneHalves, extras?.guardedAtomic);
  return { program: lowerValues(program, new Arithmetic(program)), buffers, lengths };
}
