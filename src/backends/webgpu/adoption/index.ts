// Runs the backend on a site's own device, and hands data to the site's renderer.
import type { Backend, BackendHooks, TextureShape } from '../../../core/backend.js';
import { within } from '../../../core/deadline.js';
import type { Lender, Outlet } from '../../../core/lender.js';
import { DownlevelError } from '../../../ir/errors.js';
import { startBackend } from '../backend.js';
import * as flags from '../flags.js';
import type { WebGpuBuffer, WebGpuTexture } from '../resources.js';
import { popScopes, pushScopes } from '../error-scopes.js';
import { borrowDevice } from './borrowed-device.js';

type Bytes = Uint8Array<ArrayBuffer>;

const SELF_TEST_SECONDS = 8;
const BUFFER_USAGE =
  flags.BUFFER_VERTEX |
  flags.BUFFER_INDEX |
  flags.BUFFER_INDIRECT |
  flags.BUFFER_STORAGE |
  flags.BUFFER_UNIFORM |
  flags.BUFFER_COPY_SRC |
  flags.BUFFER_COPY_DST;
const TEXTURE_USAGE = flags.TEXTURE_SAMPLED | flags.TEXTURE_COPY_SRC | flags.TEXTURE_COPY_DST;

function bufferOutlet(device: GPUDevice, size: number): Outlet {
  const buffer = device.createBuffer({ size, usage: BUFFER_USAGE });
  return {
    native: buffer,
    copyFrom({ handle, context: { queue } }: WebGpuBuffer) {
      queue.commands().copyBufferToBuffer(handle, 0, buffer, 0, size);
      void queue.flush();
      return true;
    },
    write: (bytes) => device.queue.writeBuffer(buffer, 0, bytes as Bytes),
    destroy: () => buffer.destroy(),
  };
}

function textureOutlet(device: GPUDevice, { format, size: [width, height] }: TextureShape): Outlet {
  const size = [width, height];
  const texture = device.createTexture({ size, format, usage: TEXTURE_USAGE });
  return {
    native: texture,
    copyFrom({ handle, context: { queue } }: WebGpuTexture) {
      // Compatibility mode holds some formats as wider ones.
      if (handle.format !== format) return false;
      queue.commands().copyTextureToTexture({ texture: handle }, { texture }, size);
      void queue.flush();
      return true;
    },
    write: (bytes) =>
      device.queue.writeTexture({ texture }, bytes as Bytes, { bytesPerRow: bytes.length / height }, size),
    destroy: () => texture.destroy(),
  };
}

export function adoptDevice(device: GPUDevice): Lender {
  const forOutlets = borrowDevice(device);
  let loss: DownlevelError | undefined;
  void forOutlets.lost.then(({ message }) => {
    loss = new DownlevelError('lost', `the site's WebGPU device was lost: ${message}`);
  });

  async function createBackend(hooks: BackendHooks): Promise<Backend> {
    const step = <Result>(what: string, work: Promise<Result>): Promise<Result> =>
      within(SELF_TEST_SECONDS, 'unavailable', what, work);
    try {
      return await startBackend(Promise.resolve(borrowDevice(device)), device.adapterInfo, hooks, step, device);
    } catch (reason) {
      throw new DownlevelError('unavailable', (reason as Error).message);
    }
  }

  function createOutlet(byteLength: number, shape?: TextureShape): Outlet {
    let failure: DownlevelError | undefined;
    const check = (): void => {
      if (loss ?? failure) throw loss ?? failure;
    };
    check();
    pushScopes(forOutlets);
    const outlet = shape ? textureOutlet(forOutlets, shape) : bufferOutlet(forOutlets, byteLength);
    void popScopes(forOutlets).then((error) => (failure = error));
    return {
      ...outlet,
      copyFrom: (source) => (check(), outlet.copyFrom(source)),
      write: (bytes) => (check(), outlet.write(bytes)),
    };
  }

  return { backendName: 'webgpu', createBackend, createOutlet, close: () => forOutlets.destroy() };
}
