// Looks for an adapter. A page that has none downloads no more of this backend.
import type { Backend, BackendFactory } from '../../core/backend.js';
import { within } from '../../core/deadline.js';
import { DownlevelError } from '../../ir/errors.js';

/** For each step of starting. A browser's first request may have to start its GPU process. */
const STEP_SECONDS = 8;

function isHardware(adapter: GPUAdapter | null): boolean {
  return !!adapter && !adapter.info?.isFallbackAdapter;
}

/** A GPU in compatibility mode is better than none, and than all of WebGPU in software. */
async function findAdapter(): Promise<GPUAdapter> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) throw new Error('there is no navigator.gpu (it needs a recent browser, and https or localhost)');
  const options = { powerPreference: 'high-performance' } as const;
  const core = await gpu.requestAdapter(options);
  const lesser = isHardware(core) ? null : await gpu.requestAdapter({ ...options, featureLevel: 'compatibility' });
  const adapter = isHardware(lesser) ? lesser : (core ?? lesser);
  if (!adapter) throw new Error('the browser offers no WebGPU adapter');
  return adapter;
}

/** Follows `work`, but gives up on it at a deadline. */
export function step<Result>(what: string, work: Promise<Result>): Promise<Result> {
  return within(STEP_SECONDS, 'unavailable', what, work);
}

/** Whatever stops `start` makes the backend `'unavailable'`. */
export async function attemptStart(start: () => Promise<Backend>): Promise<Backend> {
  try {
    return await start();
  } catch (reason) {
    throw new DownlevelError('unavailable', (reason as Error).message);
  }
}

/** An adapter makes one device only, so each backend asks for its own. */
export const createBackend: BackendFactory = (hooks) =>
  attemptStart(async () => {
    const adapter = await step('asking for an adapter', findAdapter());
    return (await import('./backend.js')).startOnAdapter(adapter, hooks);
  });
