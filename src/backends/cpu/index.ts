// The reference backend. It interprets the IR as the front end made it, in plain TypeScript.
import type { Backend, BackendFactory } from '../../core/backend.js';
import type { Program } from '../../ir/nodes.js';
import { Pacer } from '../host/pacer.js';
import type { Listener } from './interpreter/listener.js';
import { CpuKernel } from './kernel.js';
import { CpuBuffer, CpuTexture, MAX_BYTES } from './resources.js';

/** What test mode needs beyond an ordinary backend. */
export interface ReferenceBackend extends Backend {
  /** Builds a kernel that reports to a listener, and that can be run to a schedule. */
  instrument(program: Program, listener: Listener): CpuKernel;
}

export const createBackend: BackendFactory = async (): Promise<ReferenceBackend> => {
  const pacer = new Pacer();
  return {
    name: 'cpu',
    device: 'JavaScript interpreter',
    softwareRendered: false,
    limits: { maxBufferSize: MAX_BYTES, maxTextureSize: 16384 },
    createBuffer: (byteLength) => new CpuBuffer(byteLength),
    createTexture: (shape) => new CpuTexture(shape),
    compile: async (program) => new CpuKernel(program, pacer),
    instrument: (program, listener) => new CpuKernel(program, pacer, listener),
    async createSurface(canvas, alpha) {
      const { HostSurface } = await import('../host/surface.js');
      return new HostSurface(canvas, alpha);
    },
    // A dispatch that is still running holds back every later command, this one included.
    finish: async () => undefined,
    destroy: () => pacer.stop(),
  };
};
