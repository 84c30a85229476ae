// From WGSL to a kernel on the best backend that can run it.
import type { DownlevelError } from '../ir/errors.js';
import { sizeOf } from '../ir/layout.js';
import { accessOf, type Global, type Program } from '../ir/nodes.js';
import type { Type } from '../ir/types.js';
import { compileOnDemand } from '../wgsl/on-demand.js';
import type { BindingInfo } from './api/kernel.js';
import type { CompileOptions, DeviceKernel } from './backend.js';
import { unavailable, type Device } from './device.js';
import type { Runtime } from './runtime.js';
import type { Check } from './test-mode.js';
import { usageOf, type Usage } from './usage.js';
import type { VerifyOptions } from './verification-types.js';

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

export interface CompiledKernel extends Placement {
  readonly program: Program;
  readonly slots: readonly Slot[];
  readonly hasBarrier: boolean;
  /** Present in test mode. */
  readonly check?: Check;
}

export interface KernelSettings extends CompileOptions {
  readonly entryPoint?: string;
  /** Present in test mode. */
  readonly verify?: VerifyOptions;
}

function slotOf(global: Global, { read, written }: Usage): Slot {
  const { type } = global;
  const writable = accessOf(global) !== 'read';
  const common = { global, writable, reads: read.has(global), writes: writable && written.has(global) };
  return type.form === 'pointer'
    ? { ...common, kind: type.space as Slot['kind'], type: type.target, byteLength: sizeOf(type.target) }
    : { ...common, kind: type.form, type, byteLength: 0 };
}

async function place(runtime: Runtime, program: Program, options: CompileOptions): Promise<Placement> {
  const { main, later } = runtime.selection;
  try {
    return { device: main, compiled: await main.compile(program, options), notes: [] };
  } catch (error) {
    const refusal = error as DownlevelError;
    if (refusal.code !== 'unsupported' || !later.length) throw refusal;
    return (await import('./fallback.js').catch(unavailable)).fallBack(runtime, program, options, refusal);
  }
}

export async function compileKernel(runtime: Runtime, wgsl: string, settings: KernelSettings): Promise<CompiledKernel> {
  const { entryPoint, verify, ...options } = settings;
  const program = await compileOnDemand(wgsl, { entryPoint, constants: options.constants });
  const usage = usageOf(program);
  const slots = program.globals.filter(({ slot }) => slot).map((global) => slotOf(global, usage));
  const kernel = { program, slots, hasBarrier: usage.hasBarrier, ...(await place(runtime, program, options)) };
  if (!verify) return kernel;
  return (await import('./test-mode.js').catch(unavailable)).withChecks(runtime, kernel, verify);
}
