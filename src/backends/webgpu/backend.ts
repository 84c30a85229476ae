import type { Backend, BackendHooks } from '../../core/backend.js';
import { download } from '../../core/deadline.js';
import { DownlevelError } from '../../ir/errors.js';
import { BindGroupCache } from './bind-groups.js';
import { step } from './index.js';
import { compileKernel } from './kernel.js';
import { Queue } from './queue.js';
import { WebGpuBuffer, WebGpuTexture, type Context } from './resources.js';
import { proveDevice } from './self-test.js';

const WANTED_FEATURES = [
  'core-features-and-limits',
  'float32-filterable',
  'shader-f16',
  'texture-formats-tier1',
  'texture-formats-tier2',
  'timestamp-query',
] as GPUFeatureName[];
/** SwiftShader accepts a texture of 1 GiB, and then takes the browser's GPU process down. */
const LARGEST_SOFTWARE_TEXTURE = 2 ** 29;

function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value = adapter.limits[name as keyof GPUSupportedLimits];
    if (name.startsWith('max') && typeof value === 'number') requiredLimits[name] = value;
  }
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return adapter.requestDevice({ requiredLimits, requiredFeatures });
}

export function startOnAdapter(adapter: GPUAdapter, hooks: BackendHooks): Promise<Backend> {
  return startBackend(requestDevice(adapter), adapter.info, hooks);
}

export async function startBackend(
  request: Promise<GPUDevice>,
  info: Partial<GPUAdapterInfo> | undefined,
  hooks: BackendHooks,
  siteDevice?: GPUDevice,
): Promise<Backend> {
  let queue: Queue | undefined;
  try {
    const device = await step('asking for a device', request);
    queue = new Queue(device, hooks);
    const { vendor, architecture, description, isFallbackAdapter } = info ?? {};
    const name = [vendor, architecture, description].filter(Boolean).join(' ') || 'unnamed WebGPU adapter';
    const quirks = await step('the self-test', proveDevice(queue));
    // Mesa's software renderers may give no name, but no GPU caps loops.
    const softwareRendered =
      quirks.capsLoops || !!isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(name);
    const compatibility = quirks.isCompatibilityMode ? await download(import('./compatibility.js')) : undefined;
    const bindGroups = new BindGroupCache(device);
    const context = { device, siteDevice, queue, bindGroups, softwareRendered, quirks, compatibility };
    return backendOf(compatibility ? `${name}, in compatibility mode` : name, context);
  } catch (error) {
    if (queue) queue.destroy();
    else request.then((late) => late.destroy()).catch(() => undefined);
    throw error;
  }
}

function backendOf(name: string, context: Context): Backend {
  const { device, queue, softwareRendered } = context;
  const { limits } = device;
  // Any buffer can be bound whole.
  const maxBufferSize = Math.floor(Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize) / 4) * 4;
  const largestTexture = Math.min(limits.maxBufferSize, softwareRendered ? LARGEST_SOFTWARE_TEXTURE : Infinity);
  const compile: Backend['compile'] = (program, options) => compileKernel(context, program, options);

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
    async compile(program, options) {
      if (!program.enablesHalves) return compile(program, options);
      const { compileWithHalves } = await (device.features.has('shader-f16')
        ? download(import('./halves/native-halves.js'))
        : download(import('./halves/emulated-halves.js')));
      return compileWithHalves(compile, program, options);
    },
    createSurface: async (canvas, alpha) =>
      (await download(import('./surface.js'))).createSurface(context, canvas, alpha),
    createTimer: async () => (await download(import('./timer.js'))).createTimer(queue),
    finish: () => queue.finish(),
    destroy: () => queue.destroy(),
  };
}
