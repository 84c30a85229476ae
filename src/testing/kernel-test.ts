// Turns the description of one dispatch into a function of an engine.
import type { Engine } from '../core/api/engine.js';
import type { BindingValue, DispatchSize, Extent, Kernel, KernelOptions, PlainValue } from '../core/api/kernel.js';
import type {
  Buffer,
  Bytes,
  SamplerDescriptor,
  Texture,
  TextureDescriptor,
  TypedArray,
} from '../core/api/resources.js';
import { checkOptions, classOf, expected, isObject } from '../core/arguments.js';

/** A buffer's bytes or its plain value, or what `engine.texture` or `engine.sampler` takes. */
export type TestBinding = Bytes | PlainValue | TextureDescriptor | SamplerDescriptor;

/** One dispatch of a kernel. It has `threads` or `workgroups`, and may have any option of `engine.kernel`. */
export interface KernelTest extends KernelOptions {
  /** The source. */
  wgsl: string;
  /** By WGSL variable name. Each run starts from its own copy. */
  bindings: Readonly<Record<string, TestBinding>>;
  /** The exact count of invocations. */
  threads?: Extent;
  /** The count of workgroups. */
  workgroups?: Extent;
}

/** What each writable binding held afterwards: a typed array, or a plain value if it was given as one. */
export type Outputs = Record<string, TypedArray | PlainValue>;

function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || classOf(value).endsWith('ArrayBuffer');
}

function create(engine: Engine, kernel: Kernel, name: string, value: TestBinding): BindingValue {
  const kind = kernel.bindings.find((binding) => binding.name === name)?.kind;
  // The dispatch itself tells a name that is unused from one that is unknown.
  if (!kind || value === undefined) return value;
  if (kind === 'texture') return engine.texture(value as TextureDescriptor);
  if (kind === 'sampler') return engine.sampler(value as SamplerDescriptor);
  if (isBytes(value)) return engine.buffer(value);
  return kind === 'uniform' ? value : engine.buffer(kernel.layout(name).pack(value));
}

const TEST_KEYS = ['wgsl', 'bindings', 'threads', 'workgroups'];
const KERNEL_KEYS = ['entryPoint', 'constants', 'unchecked', 'verify', 'loopBudget'];

export function toFunction(test: KernelTest): (engine: Engine) => Promise<Outputs> {
  if (!isObject(test)) expected('the test', 'a function of an engine, or { wgsl, bindings, threads }', test);
  const { wgsl, bindings, threads, workgroups, ...options } = checkOptions<Partial<KernelTest>>('the test', test, [
    ...TEST_KEYS,
    ...KERNEL_KEYS,
  ]) as KernelTest;
  if (typeof wgsl !== 'string') expected('wgsl', 'a string', wgsl);
  if (!isObject(bindings)) expected('bindings', 'an object', bindings);
  if ((threads === undefined) === (workgroups === undefined)) {
    expected('the size', 'either threads or workgroups', threads);
  }
  const size = (threads === undefined ? { workgroups } : { threads }) as DispatchSize;

  return async (engine) => {
    const kernel = await engine.kernel(wgsl, options);
    const entries = Object.entries(bindings).map(([name, value]) => [name, create(engine, kernel, name, value)]);
    const bound: Record<string, BindingValue> = Object.fromEntries(entries);
    kernel.dispatch(bound, size);
    const outputs: [string, Outputs[string]][] = [];
    for (const { name, kind } of kernel.bindings.filter(({ access }) => access !== 'read')) {
      const data = await (bound[name] as Buffer & Texture).read();
      outputs.push([name, kind === 'texture' || isBytes(bindings[name]) ? data : kernel.layout(name).unpack(data)]);
    }
    return Object.fromEntries(outputs);
  };
}
