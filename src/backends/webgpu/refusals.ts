// What to do when the device refuses a kernel. It loads only then, so that most visitors never download it.
import { sourceError } from '../../ir/errors.js';
import { roundUp, sizeOf } from '../../ir/layout.js';
import type { Global, Program } from '../../ir/nodes.js';
import type { StorageFormat } from '../../ir/texture-formats.js';
import { flattenElseChains } from './wgsl/flatten-else-chains.js';
import { uniformsAsStorage } from './wgsl/uniforms-as-storage.js';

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
export function checkLimits(program: Program, { limits, features }: GPUDevice): void {
  const refuse = (problem: string, { span }: Pick<Global, 'span'>): never => {
    throw sourceError('unsupported', problem, program.source, span);
  };
  const check = (limit: Limit, needed: number, place: Pick<Global, 'span'>): void => {
    if (needed > limits[limit]!)
      refuse(`the kernel needs ${needed}, and this device's ${limit} is ${limits[limit]}`, place);
  };
  const [x, y, z] = program.workgroupSize;
  check('maxComputeInvocationsPerWorkgroup', x * y * z, program.entry);
  check('maxComputeWorkgroupSizeX', x, program.entry);
  check('maxComputeWorkgroupSizeY', y, program.entry);
  check('maxComputeWorkgroupSizeZ', z, program.entry);
  const totals: Partial<Record<Limit, number>> = {};
  for (const global of program.globals) {
    const { type } = global;
    const [limit, amount] = demandOf(global) ?? [];
    if (limit) check(limit, (totals[limit] = (totals[limit] ?? 0) + amount!), global);
    if (type.form === 'pointer' && type.space === 'uniform')
      check('maxUniformBufferBindingSize', sizeOf(type.target), global);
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
export function simplify(program: Program): Program {
  return uniformsAsStorage(flattenElseChains(program));
}
