// From WGSL to a kernel on the best backend that can run it.
import type { DownlevelError } from '../ir/errors.js';
import { sizeOf } from '../ir/layout.js';
import { accessOf, type Global, type Program } from '../ir/nodes.js';
import type { Type } from '../ir/types.js';
import { compileOnDemand } from '../wgsl/on-demand.js';
import type { BindingInfo } from './api/kernel.js';
import type { BackendName, Bindings, CompileOptions, DeviceKernel } from './backend.js';
import type { Dispatch } from './commands.js';
import { download } from './deadline.js';
import type { Device } from './device.js';
import type { Runtime } from './runtime.js';
import { usageOf, type Usage } from './usage.js';

/** A variable that the caller binds. */
export interface Slot {
  readonly global: Global;
  readonly kind: BindingInfo['kind'];
  /** The type in memory, or of the texture or sampler. */
  readonly type: Type;
  /** The least that a buffer must hold. */
  readonly byteLength: number;
  /** By its declaration. */
  readonly writable: boolean;
  /** Whether the kernel's code may read it, and may write it. */
  readonly reads: boolean;
  readonly writes: boolean;
}

/** Where a kernel runs. */
export interface Placement {
  readonly device: Device;
  readonly compiled: DeviceKernel;
  /** What the engine adds to the backend's own explanation. */
  readonly notes: readonly string[];
}

/** What it takes to compile a kernel again, on another device. */
export interface Recipe {
  readonly program: Program;
  readonly options: CompileOptions;
  /** Why each backend that has turned out unable to run it cannot. */
  readonly refusals: Map<BackendName, DownlevelError>;
}

export type Run = () => void | Promise<void>;

/** Stands around each dispatch, and calls `run` to have the backend do it. */
export type Watcher = (dispatch: Dispatch, bindings: Bindings, run: Run) => void | Promise<void>;

/** Its placement changes when its device is lost, or turns out unable to run it. */
export interface CompiledKernel extends Placement, Recipe {
  readonly slots: readonly Slot[];
  readonly hasBarrier: boolean;
  /** Present with timing, and in test mode. */
  watch?: Watcher;
  /** What test mode adds to its explanation. */
  remarks: readonly string[];
}

export interface KernelSettings extends CompileOptions {
  readonly entryPoint?: string;
}

function slotOf(global: Global, { read, written }: Usage): Slot {
  const { type } = global;
  const writable = accessOf(global) !== 'read';
  const common = { global, writable, reads: read.has(global), writes: writable && written.has(global) };
  return type.form === 'pointer'
    ? { ...common, kind: type.space as Slot['kind'], type: type.target, byteLength: sizeOf(type.target) }
    : { ...common, kind: type.form === 'texture' ? 'texture' : 'sampler', type, byteLength: 0 };
}

/** Rejects with `'lost'` if a device is lost meanwhile. */
export async function place(runtime: Runtime, recipe: Recipe): Promise<Placement> {
  const { main, later } = runtime.selection;
  try {
    if (recipe.refusals.has(main.backend.name)) throw recipe.refusals.get(main.backend.name);
    return { device: main, compiled: await main.compile(recipe.program, recipe.options), notes: [] };
  } catch (error) {
    const refusal = error as DownlevelError;
    if (refusal.code !== 'unsupported' || !later.length) throw refusal;
    return (await download(import('./fallback.js'))).fallBack(runtime, recipe, main, refusal);
  }
}

export async function compileKernel(runtime: Runtime, wgsl: string, settings: KernelSettings): Promise<CompiledKernel> {
  const { entryPoint, ...options } = settings;
  const program = await compileOnDemand(wgsl, { entryPoint, constants: options.constants }, download);
  const usage = usageOf(program);
  const slots = program.globals.filter(({ slot }) => slot).map((global) => slotOf(global, usage));
  const kernel = { program, options, refusals: new Map(), slots, hasBarrier: usage.hasBarrier, remarks: [] };
  for (;;) {
    runtime.wake?.();
    await runtime.recovery;
    runtime.checkAlive();
    if (runtime.failed) throw runtime.failed;
    const { recoveries } = runtime;
    try {
      return { ...kernel, ...(await place(runtime, kernel)) };
    } catch (error) {
      if (!runtime.recovery && !runtime.failed && recoveries === runtime.recoveries) throw error;
    }
  }
}
