import type {
  Bindings,
  CompileOptions,
  DeviceKernel,
  DispatchSize,
  Explanation,
  SamplerBinding,
  TextureBinding,
} from '../../core/backend.js';
import { download } from '../../core/deadline.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Global, Program, Triple } from '../../ir/nodes.js';
import { overBudget, threadsOf } from '../host/dispatch.js';
import type { Pacer } from '../host/pacer.js';
import type { HostTexture } from '../host/resources.js';
import { compile, prepare, type Prepared, type Shape } from './compile.js';
import { explain } from './explain.js';
import type { Machine } from './machine.js';
import type { TextureTraits } from './passes/image.js';
import type { SamplerTraits } from './passes/sampling.js';
import { Job, type Variant } from './run/job.js';

/** A dispatch with this many rows is worth code of its own if they are too short to fill a gang. */
const MANY_ROWS = 256;
const LIKELY_FORMATS = { f32: 'rgba8unorm', u32: 'r32uint', i32: 'r32sint' } as const;
const LIKELY_SAMPLER: SamplerTraits = {
  addressModeU: 'clamp-to-edge',
  addressModeV: 'clamp-to-edge',
  addressModeW: 'clamp-to-edge',
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'nearest',
};

let lastKey = 0;

/** Without bindings, a guess. */
function traitsOf(global: Global, bindings?: Bindings): TextureTraits | SamplerTraits {
  const { type } = global;
  const binding = bindings?.get(global);
  if (type.form === 'texture') {
    const { texture, mipLevelCount = 1 } = (binding ?? {}) as Partial<TextureBinding>;
    const format =
      (texture as HostTexture | undefined)?.shape.format ?? type.storage?.format ?? LIKELY_FORMATS[type.kind];
    return { format, hasMips: mipLevelCount > 1 };
  }
  const { addressModeU, addressModeV, addressModeW, magFilter, minFilter, mipmapFilter } =
    (binding as SamplerBinding | undefined)?.sampler ?? LIKELY_SAMPLER;
  return { addressModeU, addressModeV, addressModeW, magFilter, minFilter, mipmapFilter };
}

class WasmKernel implements DeviceKernel {
  /** The textures and samplers. */
  private readonly handles: readonly Global[];
  private readonly variants = new Map<string, Variant>();
  private latest!: Variant;

  constructor(
    private readonly machine: Machine,
    private readonly pacer: Pacer,
    private readonly program: Program,
    private readonly options: CompileOptions,
    private readonly prepared: Prepared,
  ) {
    this.handles = program.globals.filter(({ type }) => type.form !== 'pointer');
  }

  dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    const threads = threadsOf(size, this.program);
    if (threads.includes(0)) return;
    const variant = this.variantFor(bindings, threads);
    if (variant instanceof Promise) return variant.then((built) => this.start(built, bindings, threads));
    return this.start(variant, bindings, threads);
  }

  explain(): Explanation {
    return explain(this.machine, this.program, this.prepared, this.latest);
  }

  variantFor(bindings?: Bindings, [x, y, z]: Triple = [1, 1, 1]): Variant | Promise<Variant> {
    const narrow = !this.prepared.cooperates && x < 12 && y * z >= MANY_ROWS;
    const widest = narrow ? (x < 3 ? 1 : 4) : Infinity;
    const traits = new Map(this.handles.map((global) => [global, traitsOf(global, bindings)]));
    const key = traits.size ? JSON.stringify([widest, ...traits.values()]) : `${widest}`;
    return this.variants.get(key) ?? this.build(key, { traits, widest });
  }

  private async build(key: string, shape: Shape): Promise<Variant> {
    const { abilities, heap } = this.machine;
    const compiled = compile(this.prepared, shape, this.options.shortcuts, abilities);
    const { module, instance } = await WebAssembly.instantiate(compiled.bytes, { host: { memory: heap.memory } }).catch(
      ({ message }: Error) =>
        Promise.reject(new DownlevelError('unsupported', `WebAssembly refused the kernel: ${message}`)),
    );
    this.latest = { ...compiled, module, key: ++lastKey, run: instance.exports.run as Variant['run'] };
    this.variants.set(key, this.latest);
    return this.latest;
  }

  private start(variant: Variant, bindings: Bindings, threads: Triple): void | Promise<void> {
    const units = variant.countUnits(threads);
    if (units >= 2 ** 32 || Math.max(...threads) >= 2 ** 32) {
      throw new DownlevelError('limit', `a dispatch of ${threads.join(' x ')} threads is too large for wasm`);
    }
    this.latest = variant;
    const status = new Job(this.machine, variant, { bindings, threads }, units).run(this.pacer);
    return typeof status === 'number' ? this.check(status) : status.then((word) => this.check(word));
  }

  /** The status is 0, or the number of the loop that used up the budget. */
  private check(status: number): void {
    if (status) throw overBudget(this.program, this.prepared.budgeted[status - 1], this.options.loopBudget!);
  }
}

export async function compileKernel(
  machine: Machine,
  pacer: Pacer,
  program: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const halves = program.enablesHalves ? await download(import('../../ir/flat/halves/rounded.js')) : undefined;
  try {
    const kernel = new WasmKernel(machine, pacer, program, options, prepare(program, options, halves));
    await kernel.variantFor();
    return kernel;
  } catch (error) {
    // A kernel that is too large to inline can still be interpreted.
    if (error instanceof DownlevelError && error.code === 'limit') Object.assign(error, { code: 'unsupported' });
    throw error;
  }
}
