// Runs an engine on a site's own GPUDevice or WebGL2 context. It is loaded only for such an engine.
import type { EngineOptions } from './api/engine.js';
import type { SharedBuffer, SharedTexture } from './api/sharing.js';
import { classOf, expected, refuse } from './arguments.js';
import type { Backend, BackendFactory, BackendName } from './backend.js';
import { download } from './deadline.js';
import { BACKEND_NAMES } from './device.js';
import type { Lender } from './lender.js';
import type { Runtime } from './runtime.js';
import { Sharing } from './sharing.js';

export interface Adoption {
  /** The backends to try, unless the options or the URL name others. */
  readonly order: BackendName[];
  share(resource: unknown): SharedBuffer | SharedTexture;
}

async function openLender({ device, context }: EngineOptions): Promise<Lender> {
  if (device !== undefined && context !== undefined) refuse('give an engine either a device or a context, not both');
  if (device !== undefined) {
    // Dawn's objects in Node have no class name.
    if (typeof device?.createComputePipeline !== 'function') expected('device', 'a GPUDevice', device);
    return (await download(import('../backends/webgpu/adoption/index.js'))).adoptDevice(device);
  }
  if (classOf(context) !== 'WebGL2RenderingContext') expected('context', 'a WebGL2RenderingContext', context);
  return (await download(import('../backends/webgl2/adoption/index.js'))).adoptContext(context!);
}

export async function adopt(runtime: Runtime, options: EngineOptions): Promise<Adoption> {
  const lender = await openLender(options);
  const { backendName } = lender;
  if (runtime.destroyed) lender.close();
  runtime.checkAlive();
  runtime.onDestroy(() => lender.close());

  let adopted: Backend | undefined;
  const createBackend: BackendFactory = async (hooks) => {
    // After a loss, the backend starts again on a device of its own.
    runtime.selection.factories.delete(backendName);
    return (adopted = await lender.createBackend(hooks));
  };
  runtime.selection.factories.set(backendName, createBackend);
  const sharing = new Sharing(runtime, lender, ({ backend }) => backend === adopted);
  return { order: BACKEND_NAMES.slice(BACKEND_NAMES.indexOf(backendName)), share: (value) => sharing.share(value) };
}
