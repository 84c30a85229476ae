// Runs the backend on a site's own device, and hands data to the site's renderer.
import type { BackendFactory, TextureShape } from '../../../core/backend.js';
import { Belongings, type Lender, type Outlet } from '../../../core/lender.js';
import { DownlevelError } from '../../../ir/errors.js';
import { startBackend } from '../backend.js';
import * as flags from '../flags.js';
import { attemptStart } from '../index.js';
import type { Queue } from '../queue.js';
import type { WebGpuBuffer, WebGpuTexture } from '../resources.js';
import { popScopes, pushScopes } from '../error-scopes.js';
import { borrowDevice, free, type Allocation } from './borrowed-device.js';

type Bytes = Uint8Array<ArrayBuffer>;

const BUFFER_USAGE =
  flags.BUFFER_VERTEX |
  flags.BUFFER_INDEX |
  flags.BUFFER_INDIRECT |
  flags.BUFFER_STORAGE |
  flags.BUFFER_UNIFORM |
  flags.BUFFER_COPY_SRC |
  flags.BUFFER_COPY_DST;
const TEXTURE_USAGE = flags.TEXTURE_SAMPLED | flags.TEXTURE_COPY_SRC | flags.TEXTURE_COPY_DST;

/** A submission of its own, since the site may have destroyed the copy, and that would void the engine's whole batch. */
function submitAfter(queue: Queue, device: GPUDevice, record: (commands: GPUCommandEncoder) => void): true {
  void queue.flush();
  const commands = device.createCommandEncoder();
  record(commands);
  device.queue.submit([commands.finish()]);
  return true;
}

function bufferOutlet(device: GPUDevice, size: number): Outlet {
  const buffer = device.createBuffer({ size, usage: BUFFER_USAGE });
  return {
    native: buffer,
    copyFrom: ({ handle, context: { queue } }: WebGpuBuffer) =>
      submitAfter(queue, device, (commands) => commands.copyBufferToBuffer(handle, 0, buffer, 0, size)),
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
      return submitAfter(queue, device, (commands) =>
        commands.copyTextureToTexture({ texture: handle }, { texture }, size),
      );
    },
    write: (bytes) =>
      device.queue.writeTexture({ texture }, bytes as Bytes, { bytesPerRow: bytes.length / height }, size),
    destroy: () => texture.destroy(),
  };
}

export function adoptDevice(device: GPUDevice): Lender {
  const copies = new Belongings<Allocation>();
  let loss: DownlevelError | undefined;
  void device.lost.then(({ message }) => {
    loss = new DownlevelError('lost', `the site's WebGPU device was lost: ${message}`);
  });

  const createBackend: BackendFactory = (hooks) =>
    attemptStart(() => startBackend(Promise.resolve(borrowDevice(device)), device.adapterInfo, hooks, device));

  function createOutlet(byteLength: number, shape?: TextureShape): Outlet {
    let failure: DownlevelError | undefined;

    /** The device reports an error only later. Calls then throw it, and go on trying until one has worked. */
    function checked<Result>(work: () => Result): Result {
      if (loss) throw loss;
      pushScopes(device);
      try {
        const result = work();
        if (failure) throw failure;
        return result;
      } finally {
        void popScopes(device).then((error) => (failure = error));
      }
    }

    const outlet = checked(() => (shape ? textureOutlet(device, shape) : bufferOutlet(device, byteLength)));
    copies.add(outlet.native as Allocation, free);
    return {
      ...outlet,
      copyFrom: (source) => checked(() => outlet.copyFrom(source)),
      write: (bytes) => checked(() => outlet.write(bytes)),
    };
  }

  return { backendName: 'webgpu', createBackend, createOutlet, close: () => copies.freeAll() };
}
