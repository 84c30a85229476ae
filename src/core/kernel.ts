import { accessOf } from '../ir/nodes.js';
import { typeName } from '../ir/types.js';
import type { Kernel, KernelOptions } from './api/kernel.js';
import {
  checkAmount,
  checkFlag,
  checkInteger,
  checkOptions,
  classOf,
  expected,
  isObject,
  refuseUnknown,
} from './arguments.js';
import type { BackendName } from './backend.js';
import { createBinder } from './bindings.js';
import { Cache } from './cache.js';
import { compileKernel, type CompiledKernel, type KernelSettings } from './compile.js';
import { download } from './deadline.js';
import { Handle } from './handle.js';
import { createLayout } from './layout.js';
import type { Runtime } from './runtime.js';
import { createSizer } from './sizes.js';
import type { CheckPlan } from './test-mode.js';
import type { VerifyOptions } from './verification-types.js';

/** A kernel that drops out of the cache still works for whoever holds it. */
const CACHED_KERNELS = 256;
/** A backend counts iterations in a u32. */
const MOST_ITERATIONS = 2 ** 32 - 1;
const KERNEL_KEYS = ['entryPoint', 'constants', 'unchecked', 'verify', 'loopBudget'];
const VERIFY_KEYS = ['tolerance', 'outliers', 'unordered', 'sample'];

async function createKernel(runtime: Runtime, kernel: CompiledKernel): Promise<Kernel> {
  const { program, slots } = kernel;
  const bind = await createBinder(runtime, kernel);
  const measure = createSizer(runtime, kernel);
  const backend = (): BackendName => (kernel.device.lost ? runtime.selection.main : kernel.device).backend.name;
  return {
    get backend() {
      return backend();
    },
    workgroupSize: [...program.workgroupSize],
    bindings: slots.map(({ global, kind, type }) => ({
      name: global.name,
      ...global.slot!,
      kind,
      access: accessOf(global),
      type: typeName(type),
    })),
    dispatch(bindings, givenSize) {
      runtime.checkAlive();
      const size = measure(givenSize);
      const values = bind(bindings, size);
      if (size instanceof Handle || !size.includes(0)) runtime.queue.submit({ op: 'dispatch', kernel, values, size });
    },
    layout(name) {
      const buffers = slots.filter(({ byteLength }) => byteLength);
      const names = buffers.map(({ global }) => global.name);
      const { type } = buffers[names.indexOf(name)] ?? refuseUnknown('buffer variable', name, names);
      return createLayout(name, type);
    },
    explain() {
      const { passes, notes } = kernel.compiled.explain();
      const stale = kernel.device.lost ? ['Its device has gone. It is compiled again at its next dispatch.'] : [];
      const saves = runtime.queue.journal.complete
        ? ['Checkpoints read its outputs back now and then, for recovery.']
        : [];
      return { backend: backend(), passes, notes: [...stale, ...kernel.notes, ...kernel.remarks, ...notes, ...saves] };
    },
  };
}

/** Sorted, so that the order of the keys does not defeat the cache. */
function checkConstants(constants: KernelOptions['constants'] = {}): Record<string, number> {
  if (classOf(constants) !== 'Object') expected('constants', 'an object', constants);
  const entries = Object.keys(constants)
    .sort()
    .map((name) => {
      const value = constants[name];
      if (typeof value !== 'boolean' && !Number.isFinite(value))
        expected(`constant '${name}'`, 'a finite number', value);
      return [name, Number(value)];
    });
  return Object.fromEntries(entries);
}

function checkVerify(verify: KernelOptions['verify'], mode: EngineSettings['mode']): CheckPlan | undefined {
  if (verify === true) return { mode: 'all', options: {} };
  if (!isObject(verify)) return checkFlag('verify', verify) === false ? undefined : mode && { mode, options: {} };
  const { tolerance, outliers, sample, unordered } = checkOptions<VerifyOptions>('verify', verify, VERIFY_KEYS);
  checkAmount('tolerance', tolerance ?? 0);
  checkAmount('outliers', outliers ?? 0, 1);
  checkAmount('sample', sample ?? 1, 1);
  if (!Array.isArray(unordered)) checkFlag('unordered', unordered);
  const options = { tolerance, outliers, sample, unordered: Array.isArray(unordered) ? [...unordered] : unordered };
  return mode && { mode, options };
}

export function checkLoopBudget(budget: unknown): number {
  return budget === Infinity ? budget : checkInteger('loopBudget', budget, 1, MOST_ITERATIONS);
}

/** What an engine's options mean for each of its kernels. */
export interface EngineSettings {
  readonly mode?: CheckPlan['mode'];
  readonly shortcuts: boolean;
  readonly loopBudget: number;
}

async function build(runtime: Runtime, wgsl: string, settings: KernelSettings, plan?: CheckPlan): Promise<Kernel> {
  const began = performance.now();
  const compiled = await compileKernel(runtime, wgsl, settings);
  const kernel = await createKernel(runtime, compiled);
  await runtime.timing?.watch(compiled, kernel, began);
  if (plan) await (await download(import('./test-mode.js'))).startChecking(runtime, compiled, kernel, plan);
  return kernel;
}

/** Gives `engine.kernel`, with its cache. */
export function createKernelSource(
  runtime: Runtime,
  engine: EngineSettings,
): (wgsl: string, options?: KernelOptions) => Promise<Kernel> {
  const cache = new Cache<Promise<Kernel>>(CACHED_KERNELS);
  runtime.onDestroy(() => cache.clear());
  return async (wgsl, given) => {
    runtime.checkAlive();
    const options = checkOptions('kernel', given, KERNEL_KEYS);
    const { entryPoint, loopBudget = engine.loopBudget } = options;
    if (typeof wgsl !== 'string') expected('the WGSL source', 'a string', wgsl);
    if (entryPoint !== undefined && typeof entryPoint !== 'string') expected('entryPoint', 'a string', entryPoint);
    const unchecked = checkFlag('unchecked', options.unchecked) ?? false;
    const settings: KernelSettings = {
      entryPoint,
      constants: checkConstants(options.constants),
      unchecked,
      ...(checkLoopBudget(loopBudget) < Infinity && !unchecked && { loopBudget }),
      shortcuts: engine.shortcuts,
    };
    const plan = checkVerify(options.verify, engine.mode);
    // JSON writes -0 as 0, and a kernel can tell them apart.
    const key =
      JSON.stringify([...Object.values(settings), plan], (_, value) => (Object.is(value, -0) ? '-0' : value)) + wgsl;
    const kernel = cache.obtain(key, () =>
      build(runtime, wgsl, settings, plan).catch((error) => {
        cache.delete(key);
        throw error;
      }),
    );
    return runtime.promise((answer) => answer(kernel));
  };
}
