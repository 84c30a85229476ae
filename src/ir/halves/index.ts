// `f16` for each kind of device. Only a module that enables it has this loaded.
import { rootOf, walkProgram, type Global, type Program } from '../nodes.js';
import { isRagged, Lengths, useLengths } from './lengths.js';
import { lowerBuffers, type LoneHalves, type LoweredBuffer } from './lower-buffers.js';
import { lowerValues, type HalfArithmetic } from './lower-values.js';
import { holdsHalves } from './units.js';

/** How a device without halves imitates them. */
export interface Emulation {
  readonly arithmetic: HalfArithmetic;
  readonly loneHalves: LoneHalves;
}

/** Where atomics are cheap. */
export const ROUNDED: Emulation = { arithmetic: 'rounded', loneHalves: 'atomics' };
/** For WebGL2, where an atomic takes a sort. */
export const MEDIUMP: Emulation = { arithmetic: 'mediump', loneHalves: 'overlay' };

export interface Lowering {
  readonly program: Program;
  /** What stands for each of the original's buffers that has changed. */
  readonly buffers: ReadonlyMap<Global, LoweredBuffer>;
  readonly lengths: Lengths;
}

/** Follows an `import()`. */
type Download = <Module>(loading: Promise<Module>) => Promise<Module>;

function passesBuffers({ functions }: Program): boolean {
  return functions.some(({ parameters }) =>
    parameters.some(({ type }) => type.form === 'pointer' && (type.space === 'storage' || type.space === 'uniform')),
  );
}

function hasAtomicsAmongHalves(program: Program): boolean {
  let found = false;
  walkProgram(program, ({ op, args }) => (found ||= op === 'atomic' && holdsHalves(rootOf(args[0]).type)));
  return found;
}

/** Gives a program with no `f16`, whose buffers are laid out as the original's. */
export async function emulateHalves(
  original: Program,
  { arithmetic, loneHalves }: Emulation,
  download: Download = (loading) => loading,
): Promise<Lowering> {
  const lengths = Lengths.of(original);
  const needsExtras = passesBuffers(original) || hasAtomicsAmongHalves(original);
  const extras = needsExtras ? await download(import('./pointers-and-atomics.js')) : undefined;
  const exposed = extras?.specialiseCalls(original) ?? original;
  const { program, buffers } = lowerBuffers(exposed, lengths, loneHalves, extras?.guardedAtomic);
  return { program: lowerValues(program, arithmetic), buffers, lengths };
}

/** For a device that has halves, but binds only whole words. Most programs need no change. */
export async function keepHalves(original: Program, download: Download = (loading) => loading): Promise<Lowering> {
  const lengths = Lengths.of(original, isRagged);
  let program = original;
  if (lengths.uniform) {
    if (passesBuffers(program))
      program = (await download(import('./pointers-and-atomics.js'))).specialiseCalls(program);
    program = useLengths(program, lengths);
  }
  return { program, buffers: new Map(), lengths };
}
