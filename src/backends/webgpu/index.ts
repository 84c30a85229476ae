import type { Backend, BackendFactory } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { BindGroupCache } from './bind-groups.js';
import { compileKernel } from './kernel.js';
import { Queue } from './queue.js';
import { WebGpuBuffer, WebGpuTexture, type Context } from './resources.js';

const WANTED_FEATURES = ['float32-filterable', 'texture-formats-tier1', 'texture-formats-tier2'] as GPUFeatureName[];
/** SwiftShader accepts a texture of 1 GiB, and then takes the browser's GPU process down. */
const LARGEST_SOFTWARE_TEXTURE = 2 ** 29;

/** An adapter makes one device only, so each backend asks for its own. */
async function requestDevice(): Promise<[GPUAdapter, GPUDevice]> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) throw new Error('there is no navigator.gpu (it needs a recent browser, and https or localhost)');
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('the browser offers no WebGPU adapter');
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value = adapter.limits[name as keyof GPUSupportedLimits];
    if (name.startsWith('max') && typeof value === 'number') requiredLimits[name] = value;
  }
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return [adapter, await adapter.requestDevice({ requiredLimits, requiredFeatures })];
}

export const createBackend: BackendFactory = async (hooks): Promise<Backend> => {
  const [adapter, device] = await requestDevice().catch((reason: Error) => {
    throw new DownlevelError('unavailable', reason.message);
  });
  const queue = new Queue(device, hooks);
  const { vendor, architecture, description, isFallbackAdapter }: Partial<GPUAdapterInfo> = adapter.info ?? {};
  const name = [vendor, architecture, description].filter(Boolean).join(' ') || 'unnamed WebGPU adapter';
  const softwareRendered = !!isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(name);
  const context: Context = { device, queue, bindGroups: new BindGroupCache(device), softwareRendered };
  const { limits } = device;
  // Any buffer can be bound whole.
  const maxBufferSize = Math.floor(Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize) / 4) * 4;
  const largestTexture = Math.min(limits.maxBufferSize, softwareRendered ? LARGEST_SOFTWARE_TEXTURE : Infinity);

  return {
    name: 'webgpu',
    device: name,
    softwareRendered,
    limits: { maxBufferSize, maxTextureSize: limits.maxTextureDimension2D },
    createBuffer(byteLength) {
      if (byteLength <= maxBufferSize) return new WebGpuBuffer(context, byteLength);
      throw new DownlevelError('limit', `a buffer of ${byteLength} bytes is past this device's ${maxBufferSize}`);
    },
    createTexture: (shape) => new WebGpuTexture(context, shape, largestTexture),
    compile: (program, options) => compileKernel(context, program, options),
    createSurface: async (canvas, alpha) => (await import('./surface.js')).createSurface(context, canvas, alpha),
    finish: () => queue.finish(),
    destroy: () => queue.destroy(),
  };
};
