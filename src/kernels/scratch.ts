// The buffers that hold results between passes.
import type { Buffer, Engine } from '../index.js';

/** Named buffers that are made when first asked for, and made again only to grow. */
export class Scratch {
  private readonly buffers = new Map<string, Buffer>();

  constructor(private readonly engine: Engine) {}

  /** A buffer of at least this many words, in whole vectors of four. It holds whatever its last user left. */
  get(name: string, words: number): Buffer {
    const byteLength = 16 * Math.max(Math.ceil(words / 4), 1);
    let buffer = this.buffers.get(name);
    if (!buffer || buffer.byteLength < byteLength) {
      buffer?.destroy();
      this.buffers.delete(name);
      buffer = this.engine.buffer(byteLength);
      this.buffers.set(name, buffer);
    }
    return buffer;
  }

  /** Call after each use. If an input came from a failed dispatch, the engine would otherwise fail all later work too. */
  clear(): void {
    for (const buffer of this.buffers.values()) buffer.clear();
  }

  destroy(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
  }
}
