// A compiled shader with its explicit layout, and how a dispatch's bindings reach it.
import type { Binding } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { roundUp, sizeOf } from '../../ir/layout.js';
import type { Global } from '../../ir/nodes.js';
import type { TextureType } from '../../ir/types.js';
import { STAGE_COMPUTE } from './flags.js';
import { deviceFormat } from './formats.js';
import { BINDING_ALIGNMENT } from './queue.js';
import type { Context, WebGpuBuffer, WebGpuTexture } from './resources.js';
import type { Shader } from './wgsl/index.js';

interface Slot {
  readonly global: Global;
  readonly entry: GPUBindGroupLayoutEntry;
  /** For a uniform, the size of its type. No more is bound, since a whole buffer may be past the limit for uniforms. */
  readonly uniformSize: number;
}

export interface Pipeline {
  readonly handle: GPUComputePipeline;
  readonly groups: readonly { readonly layout: GPUBindGroupLayout; readonly slots: readonly Slot[] }[];
}

const STORAGE_ACCESS = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;

function viewDimensionOf({ dimension }: TextureType): GPUTextureViewDimension {
  return dimension === '2d_array' ? '2d-array' : dimension;
}

function layoutOf({ type }: Global, isFiltered: boolean, hasDynamicOffset: boolean): Partial<GPUBindGroupLayoutEntry> {
  if (type.form === 'sampler') return { sampler: {} };
  if (type.form === 'pointer') {
    const storage = type.access === 'read' ? 'read-only-storage' : 'storage';
    const minBindingSize = sizeOf(type.target);
    return { buffer: { type: type.space === 'uniform' ? 'uniform' : storage, hasDynamicOffset, minBindingSize } };
  }
  const viewDimension = viewDimensionOf(type);
  if (type.storage) {
    const { format, access } = type.storage;
    return { storageTexture: { viewDimension, format: deviceFormat(format), access: STORAGE_ACCESS[access] } };
  }
  const sampleTypes = { i32: 'sint', u32: 'uint', f32: isFiltered ? 'float' : 'unfilterable-float' } as const;
  return { texture: { viewDimension, sampleType: sampleTypes[type.kind] } };
}

/** `filtered` names the textures that the shader reads through a sampler. Rejects with the device's reason. */
export async function createPipeline(
  { device, queue }: Context,
  shader: Shader,
  filtered: readonly string[],
): Promise<Pipeline> {
  const { code, entryPoint, constants } = shader;
  const slotsByGroup: Slot[][] = [];
  let dynamicOffsetsLeft = device.limits.maxDynamicUniformBuffersPerPipelineLayout;
  // Dynamic offsets are given in the order of their binding numbers.
  for (const global of [...shader.globals].sort((a, b) => a.slot!.binding - b.slot!.binding)) {
    const { type, slot, name } = global;
    const uniformSize = type.form === 'pointer' && type.space === 'uniform' ? sizeOf(type.target) : 0;
    const layout = layoutOf(global, filtered.includes(name), uniformSize > 0 && dynamicOffsetsLeft-- > 0);
    const entry = { binding: slot!.binding, visibility: STAGE_COMPUTE, ...layout };
    (slotsByGroup[slot!.group] ??= []).push({ global, entry, uniformSize });
  }
  let groups!: Pipeline['groups'];
  let compiling!: Promise<GPUComputePipeline | Error>;
  const error = await queue.capture(() => {
    groups = Array.from(slotsByGroup, (slots = []) => ({
      slots,
      layout: device.createBindGroupLayout({ entries: slots.map(({ entry }) => entry) }),
    }));
    compiling = device
      .createComputePipelineAsync({
        layout: device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) }),
        compute: { module: device.createShaderModule({ code }), entryPoint, constants },
      })
      .catch((reason: Error) => reason);
  });
  const handle = await compiling;
  queue.assertAlive();
  if (error) throw error;
  if ('message' in handle) throw new DownlevelError('unsupported', `WebGPU refused the kernel: ${handle.message}`);
  return { handle, groups };
}

/** Makes the pipeline current in the batch's compute pass, with what `supply` gives for each variable. */
export function bindPipeline(
  context: Context,
  pipeline: Pipeline,
  supply: (global: Global) => Binding,
): GPUComputePassEncoder {
  const { queue, bindGroups } = context;
  const supplied = pipeline.groups.map(({ slots }) => slots.map(({ global }) => supply(global)));
  let ringSpace = 0;
  for (const group of supplied) {
    for (const binding of group)
      if (binding.kind === 'bytes') ringSpace += roundUp(binding.bytes.length, BINDING_ALIGNMENT);
  }
  queue.reserve(ringSpace);
  const pass = queue.computePass();
  pass.setPipeline(pipeline.handle);
  pipeline.groups.forEach(({ layout, slots }, index) => {
    const dynamicOffsets: number[] = [];
    let key = bindGroups.identify(layout);
    const resources = slots.map(({ global, entry, uniformSize }, position): (() => GPUBindingResource) => {
      const binding = supplied[index][position];
      if (binding.kind === 'sampler') {
        key += bindGroups.identify(binding.sampler);
        return () => bindGroups.sampler(binding.sampler);
      }
      if (binding.kind === 'texture') {
        const { baseMipLevel, mipLevelCount } = binding;
        const { handle } = binding.texture as WebGpuTexture;
        key += `${bindGroups.identify(handle)}${baseMipLevel},${mipLevelCount}`;
        return () =>
          handle.createView({ dimension: viewDimensionOf(global.type as TextureType), baseMipLevel, mipLevelCount });
      }
      const isPlain = binding.kind === 'bytes';
      const buffer = isPlain ? queue.ring : (binding.buffer as WebGpuBuffer).handle;
      const size = uniformSize || (isPlain ? binding.bytes.length : binding.byteLength);
      let offset = isPlain ? queue.stage(binding.bytes) : binding.byteOffset;
      if (entry.buffer!.hasDynamicOffset) {
        dynamicOffsets.push(offset);
        offset = 0;
      }
      key += `${bindGroups.identify(buffer)}${offset},${size}`;
      return () => ({ buffer, offset, size });
    });
    const group = bindGroups.get(key, () => ({
      layout,
      entries: slots.map(({ entry: { binding } }, position) => ({ binding, resource: resources[position]() })),
    }));
    pass.setBindGroup(index, group, dynamicOffsets);
  });
  return pass;
}
