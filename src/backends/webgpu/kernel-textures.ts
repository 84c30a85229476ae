// How a kernel's textures and samplers are laid out and bound, and what the device cannot do with them. This loads
// only for a kernel that has some.
import type { Binding, Bindings, SamplerState, TextureBinding } from '../../core/backend.js';
import { download } from '../../core/deadline.js';
import { textureArgument, walkProgram, type Global, type Program } from '../../ir/nodes.js';
import type { TextureType } from '../../ir/types.js';
import type { TextureBinder } from './pipeline.js';
import type { Context, WebGpuTexture } from './resources.js';
import type { Extension } from './wgsl/assemble.js';
import { textureExtension } from './wgsl/textures.js';

const STORAGE_ACCESS = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;

function viewDimensionOf({ dimension }: TextureType): GPUTextureViewDimension {
  return dimension === '2d_array' ? '2d-array' : dimension;
}

function layoutOf({ type }: Global, isFiltered: boolean): Partial<GPUBindGroupLayoutEntry> {
  if (type.form !== 'texture') return { sampler: {} };
  const viewDimension = viewDimensionOf(type);
  if (type.storage) {
    const { format, access } = type.storage;
    return { storageTexture: { viewDimension, format, access: STORAGE_ACCESS[access] } };
  }
  const sampleTypes = { i32: 'sint', u32: 'uint', f32: isFiltered ? 'float' : 'unfilterable-float' } as const;
  return { texture: { viewDimension, sampleType: sampleTypes[type.kind] } };
}

function samplerFor(context: Context, state: SamplerState): GPUSampler {
  const samplers = (context.samplers ??= new WeakMap());
  if (!samplers.has(state)) samplers.set(state, context.device.createSampler(state));
  return samplers.get(state)!;
}

function resourceOf(context: Context, { type }: Global, binding: Binding): GPUBindingResource {
  if (binding.kind === 'sampler') return samplerFor(context, binding.sampler);
  const { texture, baseMipLevel, mipLevelCount } = binding as TextureBinding;
  const dimension = viewDimensionOf(type as TextureType);
  return (texture as WebGpuTexture).handle.createView({ dimension, baseMipLevel, mipLevelCount });
}

export class KernelTextures {
  /** Whether the shader must do its own filtering, whatever is bound. */
  alwaysFilters = false;
  readonly extension: Extension;
  private readonly textures: readonly Global[];
  /** The textures that the program reads through a sampler. */
  private readonly sampled = new Set<Global>();

  constructor(
    private readonly context: Context,
    program: Program,
    unchecked: boolean,
  ) {
    this.extension = textureExtension(unchecked);
    this.textures = program.globals.filter(({ type }) => type.form === 'texture');
    walkProgram(program, (node) => {
      if (node.op !== 'texture' || !node.roles.includes('sampler')) return;
      const texture = textureArgument(node, 'texture') as Global;
      const { kind, dimension } = texture.type as TextureType;
      this.sampled.add(texture);
      // A filtering sampler may not meet an integer texture, few browsers can sample a 1D one in a compute shader, and
      // SwiftShader adds an offset twice on the coarser of two levels.
      this.alwaysFilters ||=
        kind !== 'f32' || dimension === '1d' || (context.softwareRendered && node.roles.includes('offset'));
    });
  }

  /** Dispatches with copies of any textures that the device cannot take as they are. With none, it does nothing. */
  withStandIns(bindings: Bindings, dispatch: (bindings: Bindings) => void | Promise<void>): Promise<void> | undefined {
    const affected = this.needingStandIns(bindings);
    if (!affected.length) return undefined;
    return download(import('./stand-ins.js')).then(({ withStandIns }) =>
      withStandIns(this.context, bindings, affected, dispatch),
    );
  }

  mustFilter(bindings: Bindings): boolean {
    if (this.alwaysFilters || !this.sampled.size) return this.alwaysFilters;
    const isFloat32 = (global: Global): boolean =>
      ((bindings.get(global) as TextureBinding).texture as WebGpuTexture).shape.format.endsWith('32float');
    return !this.context.device.features.has('float32-filterable') && [...this.sampled].some(isFloat32);
  }

  /** SwiftShader loads from the wrong level of a view that has several levels and does not start at level 0. */
  private needingStandIns(bindings: Bindings): Global[] {
    const { softwareRendered, compatibility } = this.context;
    return this.textures.filter((global) => {
      const { baseMipLevel, mipLevelCount } = bindings.get(global) as TextureBinding;
      return (softwareRendered && baseMipLevel > 0 && mipLevelCount > 1) || compatibility?.cannotBind(global, bindings);
    });
  }

  binder(filtersInShader: boolean): TextureBinder {
    const filtered = filtersInShader ? [] : [...this.sampled].map(({ name }) => name);
    return {
      layoutOf: (global) => layoutOf(global, filtered.includes(global.name)),
      identify(binding, parts) {
        if (binding.kind === 'sampler') parts.push(binding.sampler, 0, 0);
        else parts.push((binding.texture as WebGpuTexture).handle, binding.baseMipLevel, binding.mipLevelCount);
      },
      resourceOf: (global, binding) => resourceOf(this.context, global, binding),
    };
  }
}
