// What the two ways of preparing a program with halves have in common.
import type { Global, Program } from '../nodes.js';
import type { Lengths } from './lengths.js';
import type { LoweredBuffer } from './lower-buffers.js';

export interface Lowering {
  readonly program: Program;
  /** What stands for each of the original's buffers that has changed. */
  readonly buffers: ReadonlyMap<Global, LoweredBuffer>;
  readonly lengths: Lengths;
}

/** Follows an `import()`. */
export type Download = <Module>(loading: Promise<Module>) => Promise<Module>;

/** If so, it needs `specialiseCalls` for each pointer to see its buffer. */
export function passesBuffers({ functions }: Program): boolean {
  return functions.some(({ parameters }) =>
    parameters.some(({ type }) => type.form === 'pointer' && (type.space === 'storage' || type.space === 'uniform')),
  );
}
