// The engine's side of test mode. It is loaded only when a kernel is to be checked.
import type { Global, Triple } from '../ir/nodes.js';
import { checkDispatch } from '../verify/index.js';
import type { Kernel } from './api/kernel.js';
import { refuseUnknown } from './arguments.js';
import type { Backend, Binding, Bindings } from './backend.js';
import type { BoundValue, Dispatch } from './commands.js';
import type { CompiledKernel } from './compile.js';
import { Device, unavailable } from './device.js';
import { Handle } from './handle.js';
import { byteRegion, mapTriple } from './regions.js';
import type { Runtime } from './runtime.js';
import type { HostBinding, Snapshot, VerifyOptions } from './verification-types.js';

/**
 * Calls `run` between two snapshots, and rejects if the reference disagrees. The queue is held meanwhile, so nothing
 * can read or build on a result before its verdict, and only one dispatch's snapshots are in memory at a time.
 */
export type Check = (dispatch: Dispatch, bindings: Bindings, run: () => void | Promise<void>) => void | Promise<void>;

export interface CheckPlan {
  /** Every dispatch, as many as leave a page interactive, or a sample of the first. */
  readonly mode: 'all' | 'paced' | 'first';
  readonly options: VerifyOptions;
}

const references = new WeakMap<Runtime, Promise<Backend>>();

/** A `cpu` backend apart from any that runs the engine's own work. */
async function openReference(runtime: Runtime): Promise<Backend> {
  const device = await Device.open('cpu').catch((error) => {
    references.delete(runtime);
    return unavailable(error);
  });
  if (runtime.destroyed) device.close();
  else runtime.onDestroy(() => device.close());
  return device.backend;
}

async function download(value: BoundValue, binding: Binding): Promise<HostBinding> {
  if (binding.kind === 'bytes' || binding.kind === 'sampler') return binding;
  const { resource, regions } = value as Handle;
  if (binding.kind === 'buffer') {
    return { kind: 'bytes', bytes: await resource.read(byteRegion(binding.byteOffset, binding.byteLength)) };
  }
  const shape = { ...resource.shape!, size: regions[0].size, mipLevelCount: regions.length };
  return { kind: 'texture', shape, levels: await Promise.all(regions.map((level) => resource.read(level))) };
}

async function snapshot({ kernel, values }: Dispatch, bindings: Bindings, outputsOnly: boolean): Promise<Snapshot> {
  const entries = kernel.slots.flatMap(({ global, writable }, index) =>
    writable || !outputsOnly
      ? [download(values[index], bindings.get(global)!).then((copy): [Global, HostBinding] => [global, copy])]
      : [],
  );
  return new Map(await Promise.all(entries));
}

async function threadsOf({ kernel, size }: Dispatch): Promise<Triple> {
  if (!(size instanceof Handle)) return size;
  const counts = new Uint32Array((await size.resource.read(size.region)).slice().buffer);
  return mapTriple(kernel.program.workgroupSize, (extent, axis) => extent * counts[axis]);
}

export async function createCheck(
  runtime: Runtime,
  kernel: CompiledKernel,
  face: Kernel,
  { options }: CheckPlan,
): Promise<Check> {
  const { program, slots } = kernel;
  const declared = [...slots.map(({ global }) => global.name), ...program.unusedBindings];
  for (const name of Array.isArray(options.unordered) ? options.unordered : []) {
    if (!declared.includes(name)) refuseUnknown('unordered binding', name, declared);
  }
  if (!references.has(runtime)) references.set(runtime, openReference(runtime));
  const reference = await references.get(runtime)!;

  const check: Check = async (dispatch, bindings, run) => {
    const runAndRead = async (): Promise<Snapshot> => {
      await run();
      return snapshot(dispatch, bindings, true);
    };
    // Reads see the data as of their call, so the dispatch need not wait for the first snapshot to arrive.
    const steps = [threadsOf(dispatch), snapshot(dispatch, bindings, false), runAndRead()] as const;
    // Even if a read fails, the backend must be done with the dispatch before the queue moves on.
    await Promise.allSettled(steps);
    const [threads, before, after] = await Promise.all(steps);
    if (threads.includes(0) || runtime.destroyed) return;
    const { failure } = await checkDispatch({ program, reference, size: { threads }, before, after, options });
    if (failure) throw failure;
  };
  return check;
}
