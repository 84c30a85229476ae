// A compiled shader with its explicit layout, and how a dispatch's bindings reach it.
import type { Binding, SamplerBinding, TextureBinding } from '../../core/backend.js';
import { within } from '../../core/deadline.js';
import { DownlevelError } from '../../ir/errors.js';
import { roundUp, sizeOf } from '../../ir/layout.js';
import type { Global } from '../../ir/nodes.js';
import type { PointerType } from '../../ir/types.js';
import type { Parts } from './bind-groups.js';
import { STAGE_COMPUTE } from './flags.js';
import { GRID_NAME } from './grid.js';
import { BINDING_ALIGNMENT, COMPILE_SECONDS } from './limits.js';
import type { Context, WebGpuBuffer } from './resources.js';
import type { Shader } from './wgsl/assemble.js';

/** Deals with the variables that are textures or samplers. */
export interface TextureBinder {
  layoutOf(global: Global): Partial<GPUBindGroupLayoutEntry>;
  /** Adds the three parts that tell this binding from another. */
  identify(binding: SamplerBinding | TextureBinding, parts: Parts[number][]): void;
  resourceOf(global: Global, binding: Binding): GPUBindingResource;
}

interface Slot {
  readonly global: Global;
  readonly entry: GPUBindGroupLayoutEntry;
  /** For a uniform, the size of its type. No more is bound, since a whole buffer may be past the limit for uniforms. */
  readonly uniformSize: number;
  readonly isDynamic: boolean;
}

interface Group {
  readonly layout: GPUBindGroupLayout;
  readonly slots: readonly Slot[];
  readonly textures?: TextureBinder;
  /** What the pass has set, while this group's pipeline is current. */
  current?: GPUBindGroup;
  readonly dynamicOffsets: number[];
}

export interface Pipeline {
  readonly handle: GPUComputePipeline;
  readonly groups: readonly Group[];
  readonly code: string;
}

function bufferLayout({ space, access, target }: PointerType, hasDynamicOffset: boolean): GPUBufferBindingLayout {
  const storage = access === 'read' ? 'read-only-storage' : 'storage';
  return { type: space === 'uniform' ? space : storage, hasDynamicOffset, minBindingSize: sizeOf(target) };
}

/** Rejects with the device's reason. */
export async function createPipeline(
  { device, queue }: Context,
  shader: Shader,
  textures?: TextureBinder,
): Promise<Pipeline> {
  const { code, entryPoint, constants } = shader;
  const slotsByGroup: Slot[][] = [];
  let dynamicOffsetsLeft = device.limits.maxDynamicUniformBuffersPerPipelineLayout;
  for (const global of shader.globals) {
    const { type, slot, name } = global;
    const uniformSize = type.form === 'pointer' && type.space === 'uniform' ? sizeOf(type.target) : 0;
    // The device itself would object only at the dispatch.
    if (uniformSize > device.limits.maxUniformBufferBindingSize) {
      throw new DownlevelError('unsupported', `the uniform '${name}' is too large`);
    }
    const isDynamic = uniformSize > 0 && dynamicOffsetsLeft-- > 0;
    const layout = type.form === 'pointer' ? { buffer: bufferLayout(type, isDynamic) } : textures!.layoutOf(global);
    const entry = { binding: slot!.binding, visibility: STAGE_COMPUTE, ...layout };
    (slotsByGroup[slot!.group] ??= []).push({ global, entry, uniformSize, isDynamic });
  }
  let groups!: Pipeline['groups'];
  let compiling!: Promise<GPUComputePipeline | Error>;
  const verdict = queue.capture(() => {
    groups = Array.from(slotsByGroup, (slots = []) => ({
      slots,
      textures,
      dynamicOffsets: [],
      layout: device.createBindGroupLayout({ entries: slots.map(({ entry }) => entry) }),
    }));
    compiling = device
      .createComputePipelineAsync({
        layout: device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) }),
        compute: { module: device.createShaderModule({ code }), entryPoint, constants },
      })
      .catch((reason: Error) => reason);
  });
  const [error, handle] = await within(COMPILE_SECONDS, 'unsupported', 'compiling', Promise.all([verdict, compiling]));
  queue.assertAlive();
  if (error) throw error;
  if ('message' in handle) throw new DownlevelError('unsupported', `WebGPU refused the kernel: ${handle.message}`);
  return { handle, groups, code };
}

/** Gives what to bind to a variable of the shader, by its name. */
export type Supply = (name: string) => Binding;

/** This runs at every dispatch, so it makes no call of the browser's that it can do without. */
function bindGroup(context: Context, pass: GPUComputePassEncoder, group: Group, index: number, supply: Supply): void {
  const { queue, bindGroups } = context;
  const { layout, slots, textures, dynamicOffsets } = group;
  // Three for each slot.
  const parts: Parts[number][] = [layout];
  let dynamicCount = 0;
  let hasMoved = false;
  for (const { global, isDynamic, uniformSize } of slots) {
    const binding = supply(global.name);
    if (binding.kind === 'sampler' || binding.kind === 'texture') {
      textures!.identify(binding, parts);
    } else {
      const isPlain = binding.kind === 'bytes';
      const offset = isPlain ? queue.stage(binding.bytes, global.name === GRID_NAME) : binding.byteOffset;
      const size = uniformSize || (isPlain ? binding.bytes.length : binding.byteLength);
      parts.push(isPlain ? queue.ring : (binding.buffer as WebGpuBuffer).handle, isDynamic ? 0 : offset, size);
      if (isDynamic) {
        hasMoved ||= dynamicOffsets[dynamicCount] !== offset;
        dynamicOffsets[dynamicCount++] = offset;
      }
    }
  }
  const handle = bindGroups.find(parts) ?? createGroup(context, group, parts, supply);
  if (hasMoved || handle !== group.current) pass.setBindGroup(index, handle, dynamicOffsets);
  group.current = handle;
}

function createGroup(context: Context, { layout, slots, textures }: Group, parts: Parts, supply: Supply): GPUBindGroup {
  const entries = slots.map(({ global, entry }, position) => {
    const [buffer, offset, size] = parts.slice(1 + 3 * position) as [GPUBuffer, number, number];
    const resource = entry.buffer ? { buffer, offset, size } : textures!.resourceOf(global, supply(global.name));
    return { binding: entry.binding, resource };
  });
  return context.bindGroups.create(parts, layout, entries);
}

/** Makes the pipeline and its bindings current in the batch's compute pass. */
export function bindPipeline(context: Context, { handle, groups }: Pipeline, supply: Supply): GPUComputePassEncoder {
  const { queue } = context;
  let ringSpace = 0;
  for (const { slots } of groups) {
    for (const { global } of slots) {
      const binding = supply(global.name);
      if (binding.kind === 'bytes') ringSpace += roundUp(binding.bytes.length, BINDING_ALIGNMENT);
    }
  }
  queue.reserve(ringSpace);
  if (!queue.isCurrent(handle)) for (const group of groups) group.current = undefined;
  const pass = queue.computePass(handle);
  for (let index = 0; index < groups.length; index++) bindGroup(context, pass, groups[index], index, supply);
  return pass;
}
