// `f16` for each kind of device. Only a module that enables it has this loaded.
import type { Global, Program } from '../nodes.js';
import { specialiseCalls } from '../passes/specialise-calls.js';
import { isRagged, Lengths, useLengths } from './lengths.js';
import { lowerBuffers, type LoneHalves, type LoweredBuffer } from './lower-buffers.js';
import { lowerValues, type HalfArithmetic } from './lower-values.js';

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

/** Gives a program with no `f16`, whose buffers are laid out as the original's. */
export function emulateHalves(original: Program, { arithmetic, loneHalves }: Emulation): Lowering {
  const lengths = Lengths.of(original);
  const { program, buffers } = lowerBuffers(specialiseCalls(original), lengths, loneHalves);
  return { program: lowerValues(program, arithmetic), buffers, lengths };
}

/** For a device that has halves, but binds only whole words. Most programs need no change. */
export function keepHalves(original: Program): Lowering {
  const lengths = Lengths.of(original, isRagged);
  const program = lengths.uniform ? useLengths(specialiseCalls(original), lengths) : original;
  return { program, buffers: new Map(), lengths };
}
