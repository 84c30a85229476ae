import { BUFFER_COPY_DST, BUFFER_MAP_READ } from './flags.js';

const LARGEST_POOLED = 1 << 24;
const MOST_POOLED = 8;

/** A small pool of the buffers that the host can map. */
export class ReadBuffers {
  private readonly idle: GPUBuffer[] = [];

  take(device: GPUDevice, byteLength: number): GPUBuffer {
    const size = byteLength > LARGEST_POOLED ? byteLength : 2 ** Math.ceil(Math.log2(byteLength || 4));
    const found = this.idle.findIndex((buffer) => buffer.size === size);
    if (found >= 0) return this.idle.splice(found, 1)[0];
    return device.createBuffer({ size, usage: BUFFER_MAP_READ | BUFFER_COPY_DST });
  }

  giveBack(buffer: GPUBuffer): void {
    if (buffer.size > LARGEST_POOLED) buffer.destroy();
    else if (this.idle.push(buffer) > MOST_POOLED) this.idle.shift()!.destroy();
  }
}
