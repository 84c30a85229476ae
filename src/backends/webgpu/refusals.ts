// What to do when the device refuses a kernel. It loads only then, so that most visitors never download it.
import { sourceError } from '../../ir/source-errors.js';
import { roundUp, sizeOf } from '../../ir/layout.js';
import type { Global, Program } from '../../ir/nodes.js';
import type { StorageFormat } from '../../ir/texture-formats.js';
import { volumeOf } from './grid.js';
import { hasBarriers, type Extension } from './wgsl/assemble.js';
import { narrowWorkgroups } from './wgsl/narrow-workgroups.js';
import { widenInvocations } from './wgsl/widen-invocations.js';
import { flattenElseChains } from './wgsl/flatten-else-chains.js';
import { uniformsAsStorage } from './wgsl/uniforms-as-storage.js';

const MOST_COPIES = 8;

type Limit = Exclude<keyof GPUSupportedLimits, '__brand'>;

function supportsReadWrite(format: StorageFormat, features: GPUSupportedFeatures): boolean {
  return format.startsWith('r32') || (features.has('texture-formats-tier2') && !/^rg32|snorm/.test(format));
}

/** The limit that a variable counts towards, and by how much. */
function demandOf({ type }: Global): [Limit, number] | undefined {
  if (type.form === 'sampler') return ['maxSamplersPerShaderStage', 1];
  if (type.form === 'texture') return [`max${type.storage ? 'Storage' : 'Sampled'}TexturesPerShaderStage`, 1];
  if (type.space === 'workgroup') return ['maxComputeWorkgroupStorageSize', roundUp(sizeOf(type.target), 16)];
  if (type.space !== 'private')
    return [`max${type.space === 'uniform' ? 'Uniform' : 'Storage'}BuffersPerShaderStage`, 1];
}

/** Throws `'unsupported'`, at the declaration that goes too far, if the device cannot run a program. */
function checkLimits(program: Program, { limits, features }: GPUDevice, needsLedger: boolean): void {
  const refuse = (problem: string, { span }: Pick<Global, 'span'>): never => {
    throw sourceError('unsupported', problem, program.source, span);
  };
  const check = (limit: Limit, needed: number, place: Pick<Global, 'span'>): void => {
    if (needed > limits[limit]!)
      refuse(`the kernel needs ${needed}, and this device's ${limit} is ${limits[limit]}`, place);
  };
  if (hasBarriers(program)) check('maxComputeInvocationsPerWorkgroup', volumeOf(program.workgroupSize), program.entry);
  const totals: Partial<Record<Limit, number>> = { maxStorageBuffersPerShaderStage: Number(needsLedger) };
  for (const global of program.globals) {
    const { type } = global;
    const [limit, amount] = demandOf(global) ?? [];
    if (limit) check(limit, (totals[limit] = (totals[limit] ?? 0) + amount!), global);
    if (
      type.form === 'texture' &&
      type.storage?.access === 'read_write' &&
      !supportsReadWrite(type.storage.format, features)
    ) {
      refuse(`this WebGPU device has no read_write access to ${type.storage.format} textures`, global);
    }
  }
}

/** The same program, without what a WGSL compiler is known to refuse although it is valid. */
export function simplify(program: Program, limits?: GPUSupportedLimits): Program {
  return uniformsAsStorage(flattenElseChains(program), limits);
}

/** A kernel as it is rewritten for a device. */
export interface Fitting {
  readonly program: Program;
  readonly extension?: Extension;
  readonly notes: readonly string[];
}

/** With barriers, the invocations that one stands for must run side by side, and each needs a copy of the code. */
function widened(program: Program, widest: number): Program {
  const total = volumeOf(program.workgroupSize);
  let count = Math.ceil(total / widest);
  while (total % count) count++;
  return (count > 1 && count <= MOST_COPIES && hasBarriers(program) && widenInvocations(program, count)) || program;
}

/** Throws `'unsupported'` if no rewriting will do. The ledger takes the place of one storage buffer. */
export function fit(original: Program, device: GPUDevice, needsLedger: boolean): Fitting {
  const { limits } = device;
  const simple = simplify(original, limits);
  const size = original.workgroupSize;
  const total = volumeOf(size);
  const sides = [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ];
  const fits = total <= limits.maxComputeInvocationsPerWorkgroup && size.every((side, axis) => side <= sides[axis]);
  const widest = Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
  const program = fits ? simple : widened(simple, widest);
  checkLimits(program, device, needsLedger);
  if (fits) return { program, notes: [] };
  const notes = [`The device allows no workgroup of ${size.join(' x ')}, so a row of invocations does its work.`];
  if (program !== simple) return { program, notes };
  const width = hasBarriers(program) ? total : Math.ceil(total / Math.ceil(total / widest));
  return { program, extension: narrowWorkgroups(size, width), notes };
}
