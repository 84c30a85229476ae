// The WebAssembly backend. It compiles each kernel to a module at run time.
import type { BackendFactory } from '../../core/backend.js';
import { Pacer } from '../host/pacer.js';
import { HostBuffer, HostTexture } from '../host/resources.js';
import { compileKernel } from './kernel.js';
import { openMachine } from './machine.js';

export const createBackend: BackendFactory = async () => {
  const machine = await openMachine();
  const { heap, pool } = machine;
  const pacer = new Pacer();
  return {
    name: 'wasm',
    device: machine.description,
    softwareRendered: false,
    limits: { maxBufferSize: 2 ** 30, maxTextureSize: 16384 },
    createBuffer: (byteLength) => new HostBuffer(heap.allocate(byteLength)),
    createTexture: (shape) => new HostTexture(shape, (byteLength) => heap.allocate(byteLength)),
    compile: (program, options) => compileKernel(machine, pacer, program, options),
    async createSurface(canvas, alpha) {
      const { HostSurface } = await import('../host/surface.js');
      return new HostSurface(canvas, alpha);
    },
    // A dispatch that is still running holds back every later command, this one included.
    finish: async () => undefined,
    destroy() {
      pacer.stop();
      pool?.stop('the engine was destroyed');
    },
  };
};
