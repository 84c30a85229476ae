import type { Bindings, Buffer } from '../../index.js';
import type { Scratch } from '../scratch.js';
import input from './input.wgsl';
import output from './output.wgsl';
import ranks from './ranks.wgsl';

/** A module's text, followed by the functions that the primitives share. */
export function withShared(source: string): string {
  return [source, ranks, input, output].join('\n');
}

/** The variables of input.wgsl. A buffer too short to be bound has a stand-in, which is never read. */
export function bindInput(buffer: Buffer, scratch: Scratch): Bindings {
  const atLeast = (bytes: number): Buffer => (buffer.byteLength < bytes ? scratch.get('zero', 4) : buffer);
  return { input: atLeast(4), quads: atLeast(16) };
}
