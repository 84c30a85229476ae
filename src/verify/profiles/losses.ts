// Faults that take down both GPU APIs at once.
import type { Patches, Profile } from './patches.js';
import { glPrototype, interceptAllocations, interceptContexts, loseContext, type Gl } from './webgl.js';

const FATAL_BYTES = 2 ** 30;

/**
 * Gives a function that loses every context and device made since this call. They are never restored, and after
 * `mostCrashes` no new ones are given out.
 */
function crasher(patches: Patches, mostCrashes = Infinity): () => void {
  const [contexts, devices, crashed] = [new Set<Gl>(), new Set<GPUDevice>(), new WeakSet<object>()];
  let crashes = 0;
  interceptContexts(patches, (proceed) => {
    const gl = crashes < mostCrashes ? proceed() : null;
    if (gl) contexts.add(gl);
    return gl;
  });
  patches.wrap(glPrototype(), 'getExtension', (gl, [name], proceed) => {
    const extension = proceed() as WEBGL_lose_context | null;
    if (!extension || (name as string) !== 'WEBGL_lose_context') return extension;
    return {
      loseContext: () => extension.loseContext(),
      restoreContext: () => void (crashed.has(gl) || extension.restoreContext()),
    };
  });
  patches.wrap(globalThis.GPU?.prototype, 'requestAdapter', async (_, __, proceed) =>
    crashes < mostCrashes ? proceed() : null,
  );
  patches.wrap(globalThis.GPUAdapter?.prototype, 'requestDevice', async (_, __, proceed) => {
    const device = await proceed();
    devices.add(device);
    return device;
  });
  return () => {
    crashes++;
    contexts.forEach((gl) => (crashed.add(gl), loseContext(gl)));
    devices.forEach((device) => device.destroy());
    contexts.clear();
    devices.clear();
  };
}

function crashingInBackground(description: string, mostCrashes?: number): Profile {
  return {
    description,
    install(patches) {
      const crash = crasher(patches, mostCrashes);
      globalThis.document?.addEventListener('visibilitychange', crash);
      patches.onUndo(() => globalThis.document?.removeEventListener('visibilitychange', crash));
    },
  };
}

function bytesOf({ size, format }: GPUTextureDescriptor): number {
  const extent = Symbol.iterator in size ? [...size] : [size.width, size.height ?? 1, size.depthOrArrayLayers ?? 1];
  const [, channels, bits] = /^([rgba]+)(8|16|32)/.exec(format) ?? ['', 'rgba', '8'];
  return extent.reduce((product, length) => product * length, (channels.length * Number(bits)) / 8);
}

export const LOSSES: Record<string, Profile> = {
  'lost-in-background': crashingInBackground(
    'Each `visibilitychange` loses every context and device, and none is restored. New ones work.',
  ),
  'lost-for-good': crashingInBackground('As `lost-in-background`, but after one loss there are no new ones.', 1),
  'blocked-after-two-losses': crashingInBackground(
    'As `lost-in-background`, until the second loss blocks both APIs.',
    2,
  ),
  'fatal-textures': {
    description: 'A texture of 1 GiB is accepted, and then every context and device is lost.',
    install(patches) {
      const crash = crasher(patches);
      interceptAllocations(patches, ({ bytes, proceed }) => (bytes < FATAL_BYTES ? proceed() : setTimeout(crash)));
      patches.wrap(globalThis.GPUDevice?.prototype, 'createTexture', (_, [descriptor], proceed) => {
        if (bytesOf(descriptor) < FATAL_BYTES) return proceed();
        setTimeout(crash);
        return proceed({ ...descriptor, size: [1], mipLevelCount: 1 });
      });
    },
  },
};
