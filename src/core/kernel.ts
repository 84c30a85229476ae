import { accessOf } from '../ir/nodes.js';
import { typeName } from '../ir/types.js';
import type { Kernel, KernelOptions } from './api/kernel.js';
import { checkAmount, checkFlag, checkOptions, classOf, expected, isObject, refuseUnknown } from './arguments.js';
import { createBinder } from './bindings.js';
import { Cache } from './cache.js';
import { compileKernel, type CompiledKernel, type KernelSettings } from './compile.js';
import { Handle } from './handle.js';
import { createLayout } from './layout.js';
import type { Runtime } from './runtime.js';
import { createSizer } from './sizes.js';
import type { VerifyOptions } from './verification-types.js';

/** A kernel that drops out of the cache still works for whoever holds it. */
const CACHED_KERNELS = 256;
const VERIFY_KEYS = ['tolerance', 'outliers', 'unordered', 'sample'];

function createKernel(runtime: Runtime, kernel: CompiledKernel, unchecked: boolean): Kernel {
  const { program, slots, compiled } = kernel;
  const backend = kernel.device.backend.name;
  const bind = createBinder(runtime, kernel);
  const measure = createSizer(runtime, kernel, unchecked);
  return {
    backend,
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
      const { passes, notes } = compiled.explain();
      return { backend, passes, notes: [...kernel.notes, ...notes] };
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

function checkVerify(verify: KernelOptions['verify'], testMode: boolean): VerifyOptions | undefined {
  if (!isObject(verify)) return (checkFlag('verify', verify) ?? testMode) ? {} : undefined;
  const { tolerance, outliers, sample, unordered } = checkOptions<VerifyOptions>('verify', verify, VERIFY_KEYS);
  checkAmount('tolerance', tolerance ?? 0);
  checkAmount('outliers', outliers ?? 0, 1);
  checkAmount('sample', sample ?? 1, 1);
  if (!Array.isArray(unordered)) checkFlag('unordered', unordered);
  if (!testMode) return undefined;
  return { tolerance, outliers, sample, unordered: Array.isArray(unordered) ? [...unordered] : unordered };
}

/** Gives `engine.kernel`, with its cache. */
export function createKernelSource(
  runtime: Runtime,
  testMode: boolean,
  shortcuts: boolean,
): (wgsl: string, options?: KernelOptions) => Promise<Kernel> {
  const cache = new Cache<Promise<Kernel>>(CACHED_KERNELS);
  runtime.onDestroy(() => cache.clear());
  return async (wgsl, given) => {
    runtime.checkAlive();
    const options = checkOptions('kernel', given, ['entryPoint', 'constants', 'unchecked', 'verify']);
    const { entryPoint } = options;
    if (typeof wgsl !== 'string') expected('the WGSL source', 'a string', wgsl);
    if (entryPoint !== undefined && typeof entryPoint !== 'string') expected('entryPoint', 'a string', entryPoint);
    const settings: KernelSettings = {
      entryPoint,
      constants: checkConstants(options.constants),
      unchecked: checkFlag('unchecked', options.unchecked) ?? false,
      verify: checkVerify(options.verify, testMode),
      shortcuts,
    };
    // JSON writes -0 as 0, and a kernel can tell them apart.
    const key = JSON.stringify(settings, (_, value) => (Object.is(value, -0) ? '-0' : value)) + wgsl;
    const kernel = cache.obtain(key, () =>
      compileKernel(runtime, wgsl, settings).then(
        (compiled) => createKernel(runtime, compiled, settings.unchecked),
        (error) => {
          cache.delete(key);
          throw error;
        },
      ),
    );
    return runtime.promise((answer) => answer(kernel));
  };
}
