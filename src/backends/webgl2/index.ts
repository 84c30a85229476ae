import type { Backend, BackendFactory, BackendHooks } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { GlBuffer, maxBufferSizeOn } from './device/buffer.js';
import { createGpu, rendererName } from './device/context.js';
import type { Gpu } from './device/gpu.js';
import { prove } from './device/prove.js';
import { compileKernel } from './kernel.js';
import { views } from './parts.js';
import { GlTexture } from './textures/texture.js';

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|lavapipe|software|basic render/i;

export const createBackend: BackendFactory = async (hooks) => startBackend(createGpu(), hooks);

export async function startBackend(gpu: Gpu, hooks: BackendHooks): Promise<Backend> {
  const device = rendererName(gpu.gl);
  const fault = await prove(gpu).catch((error: Error) => error.message);
  if (fault) {
    gpu.destroy();
    throw new DownlevelError('unavailable', `${device} failed its self-test: ${fault}`);
  }
  gpu.hooks = hooks;
  const { maxTextureSize } = gpu.abilities;
  const maxBufferSize = maxBufferSizeOn(gpu);
  return {
    name: 'webgl2',
    device,
    softwareRendered: SOFTWARE_RENDERERS.test(device),
    limits: { maxBufferSize, maxTextureSize },
    createBuffer(byteLength) {
      if (byteLength <= maxBufferSize) return new GlBuffer(gpu, byteLength);
      throw new DownlevelError('limit', `a buffer of ${byteLength} bytes is past WebGL2's limit of ${maxBufferSize}`);
    },
    createTexture: (shape) => new GlTexture(gpu, shape),
    compile: (program, options) => compileKernel(gpu, program, options),
    async createSurface(canvas, alpha) {
      await views.load();
      return views.code.createSurface(gpu, canvas, alpha);
    },
    createTimer: async () => (await import('./device/timer.js')).createTimer(gpu),
    finish: () => gpu.finish(),
    destroy: () => gpu.destroy(),
  };
}
