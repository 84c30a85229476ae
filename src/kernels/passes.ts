// Kernels that run once for each item of a list, and the scratch buffers between them.
import type { Bindings, Buffer, Engine } from '../index.js';

/** Runs `count` invocations, rounded up to whole workgroups. They lie along y if the workgroup does. */
export type Pass = (count: number, bindings: Bindings) => void;

/**
 * The kernel must keep its own accesses in bounds, those of the spare invocations too. It is unchecked unless it
 * `runsLong`: WebGPU cuts only a checked kernel's dispatches into pieces that a watchdog allows.
 */
export async function compilePass(
  engine: Engine,
  source: string,
  entryPoint: string,
  constants: Record<string, number | boolean> = {},
  runsLong = false,
): Promise<Pass> {
  const kernel = await engine.kernel(source, { entryPoint, constants, unchecked: !runsLong });
  const [width, height] = kernel.workgroupSize;
  return (count, bindings) => {
    const groups = Math.ceil(count / width / height);
    kernel.dispatch(bindings, { workgroups: height > 1 ? [1, groups] : groups });
  };
}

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

  /** Work on spoilt data spoils its scratch too, which would spoil all later work. */
  clear(): void {
    for (const buffer of this.buffers.values()) buffer.clear();
  }

  destroy(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
  }
}
