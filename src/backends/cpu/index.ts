// The reference backend. It interprets the IR as the front end made it, in plain TypeScript.
import type { Backend, BackendFactory } from '../../core/backend.js';
import type { Program } from '../../ir/nodes.js';
import { Pacer } from '../host/pacer.js';
import type { Instruments } from './interpreter/listener.js';
import { CpuKernel } from './kernel.js';
import { CpuBuffer, CpuTexture, MAX_BYTES } from './resources.js';

/** What test mode needs beyond an ordinary backend. */
export interface ReferenceBackend extends Backend {
  /** Shares out the page's time among kernels and any other long work. */
  readonly pacer: Pacer;
  /** Builds a kernel that reports to listeners. */
  instrument(program: Program, loopBudget: number | undefined, instruments: Instruments): CpuKernel;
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
    compile: async (program, { loopBudget }) => new CpuKernel(program, pacer, loopBudget),
    pacer,
    instrument: (program, loopBudget, instruments) => new CpuKernel(program, pacer, loopBudget, instruments),
    async createSurface(canvas, alpha) {
      const { HostSurface } = await import('../host/surface.js');
      return new HostSurface(canvas, alpha);
    },
    // A dispatch that is still running holds back every later command, this one included.
    finish: async () => undefined,
    destroy: () => pacer.stop(),
  };
};
