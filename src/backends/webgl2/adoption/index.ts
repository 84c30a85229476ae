// Runs the backend on a site's own context, and hands data to the site's renderer.
import type { Backend, BackendHooks, TextureShape } from '../../../core/backend.js';
import type { Lender, Outlet } from '../../../core/lender.js';
import { DownlevelError } from '../../../ir/errors.js';
import { Gpu } from '../device/gpu.js';
import { startBackend } from '../index.js';
import { borrowContext } from './borrowed-context.js';
import { bufferOutlet, textureOutlet } from './outlets.js';

const LOST = "the site's WebGL2 context was lost";

export function adoptContext(context: WebGL2RenderingContext): Lender {
  // Outlets have a stand-in of their own, since they outlive a backend that is given up.
  const forOutlets = borrowContext(context);
  let gpu: Gpu;

  async function createBackend(hooks: BackendHooks): Promise<Backend> {
    if (context.isContextLost()) throw new DownlevelError('unavailable', LOST);
    const { gl, batch, release } = borrowContext(context);
    try {
      gpu = new Gpu(gl);
      gpu.adopted = batch;
      return await startBackend(gpu, hooks);
    } catch (error) {
      release();
      throw error;
    }
  }

  function checked<Result>(work: () => Result): Result {
    const { gl } = forOutlets;
    const result = gl.isContextLost() ? undefined : work();
    if (gl.isContextLost()) throw new DownlevelError('lost', LOST);
    return result!;
  }

  function createOutlet(byteLength: number, shape?: TextureShape): Outlet {
    const { gl } = forOutlets;
    const outlet = checked(() => (shape ? textureOutlet(gl, shape, () => gpu) : bufferOutlet(gl, byteLength)));
    if (gl.getError()) {
      outlet.destroy();
      throw new DownlevelError('limit', `the site's WebGL2 context has no room for a copy of ${byteLength} bytes`);
    }
    return {
      ...outlet,
      copyFrom: (source) => checked(() => outlet.copyFrom(source)),
      write: (bytes) => checked(() => outlet.write(bytes)),
    };
  }

  return { backendName: 'webgl2', createBackend, createOutlet, close: forOutlets.release };
}
