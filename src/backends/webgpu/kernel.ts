import type {
  Binding,
  Bindings,
  CompileOptions,
  DeviceKernel,
  DispatchSize,
  Explanation,
  TextureBinding,
} from '../../core/backend.js';
import { textureArgument, walkProgram, type Global, type Program } from '../../ir/nodes.js';
import type { TextureType } from '../../ir/types.js';
import type { Folding } from './folding.js';
import { bindPipeline, createPipeline, type Pipeline } from './pipeline.js';
import type { Context, WebGpuTexture } from './resources.js';
import { exposeResources, generateShader, GRID_NAME, type Shader } from './wgsl/index.js';

/** One form of a kernel. The rarer ones, and the code that makes them, load at the first dispatch that needs them. */
interface Variant {
  readonly pipeline: Pipeline;
  readonly code: string;
  /** Present where the shader does its own filtering. */
  readonly filtering?: typeof import('./wgsl/filter-in-shader.js');
  /** Present where the device runs a grid of another shape than the kernel sees. */
  readonly folding?: Folding;
}

/** The textures that a program reads through a sampler, and whether the device must never do that itself. */
function findSampling(program: Program, { softwareRendered }: Context): { sampled: Global[]; alwaysFilters: boolean } {
  const textures = new Set<Global>();
  let alwaysFilters = false;
  walkProgram(program, (node) => {
    if (node.op !== 'texture' || !node.roles.includes('sampler')) return;
    const texture = textureArgument(node, 'texture') as Global;
    const { kind, dimension } = texture.type as TextureType;
    textures.add(texture);
    // A filtering sampler may not meet an integer texture, few browsers can sample a 1D one in a compute shader, and
    // SwiftShader adds an offset twice on the coarser of two levels.
    alwaysFilters ||= kind !== 'f32' || dimension === '1d' || (softwareRendered && node.roles.includes('offset'));
  });
  return { sampled: [...textures], alwaysFilters };
}

function startsAtHigherLevel(binding: Binding): boolean {
  return binding.kind === 'texture' && binding.baseMipLevel > 0 && binding.mipLevelCount > 1;
}

export async function compileKernel(
  context: Context,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const { device } = context;
  const { unchecked } = options;
  let program = await exposeResources(original);
  const globalsByName = new Map(original.globals.map((global) => [global.name, global]));
  const { sampled, alwaysFilters } = findSampling(program, context);
  const atRiskOfFloat32 = device.features.has('float32-filterable') ? [] : sampled;
  const variants = new Map<string, Variant>();
  const notes: string[] = [];
  const nameOf = (filters: boolean, folds: boolean): string =>
    `compute${filters ? ', filtering in the shader' : ''}${folds ? ', folded grid' : ''}`;

  async function build(filters: boolean, folds: boolean, asWritten?: Shader): Promise<Variant> {
    const filtering = filters ? await import('./wgsl/filter-in-shader.js') : undefined;
    const folding = folds ? await (await import('./folding.js')).foldingFor(context) : undefined;
    const shader =
      asWritten ??
      generateShader(program, { unchecked, filterInShader: filtering?.filterInShader, launch: folding?.launch });
    const pipeline = await createPipeline(context, shader, filters ? [] : sampled.map(({ name }) => name));
    const variant = { pipeline, code: shader.code, filtering, folding };
    variants.set(nameOf(filters, folds), variant);
    if (filters)
      notes.push('The device cannot sample one of the textures, so the shader loads texels and filters them.');
    if (folds) notes.push('For an indirect or very large dispatch, each workgroup works out its own id.');
    return variant;
  }

  function run(
    { pipeline, filtering, folding }: Variant,
    bindings: Bindings,
    size: DispatchSize,
    groups: number[],
  ): void {
    const plan = folding?.plan(size, groups);
    const grid: Binding = plan?.grid ?? gridBinding(size, groups);
    const pass = bindPipeline(context, pipeline, ({ name }) => {
      const binding = name === GRID_NAME ? grid : bindings.get(globalsByName.get(name)!)!;
      return filtering && binding.kind === 'sampler' ? filtering.samplerAsUniform(binding.sampler) : binding;
    });
    if (plan) plan.dispatch(pass);
    else pass.dispatchWorkgroups(groups[0], groups[1], groups[2]);
  }

  function dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    const affected = context.softwareRendered ? [...bindings.values()].filter(startsAtHigherLevel) : [];
    if (affected.length) {
      return import('./rebase-levels.js').then(({ withRebasedLevels }) =>
        withRebasedLevels(context, bindings, affected, (rebased) => dispatch(rebased, size)),
      );
    }
    const groups =
      'threads' in size ? size.threads.map((count, axis) => Math.ceil(count / program.workgroupSize[axis])) : [];
    const folds = !groups.length || Math.max(...groups) > device.limits.maxComputeWorkgroupsPerDimension;
    const filters =
      alwaysFilters ||
      atRiskOfFloat32.some((global) =>
        ((bindings.get(global) as TextureBinding).texture as WebGpuTexture).shape.format.endsWith('32float'),
      );
    const variant = variants.get(nameOf(filters, folds));
    if (!variant) return build(filters, folds).then((built) => run(built, bindings, size, groups));
    run(variant, bindings, size, groups);
  }

  if (unchecked && !alwaysFilters) {
    const { buildAsWritten } = await import('./as-written.js');
    notes.push(...(await buildAsWritten(original, options, (shader) => build(false, false, shader))));
  }
  if (!variants.size) {
    await build(alwaysFilters, false).catch(async () => {
      const { checkLimits, simplify } = await import('./refusals.js');
      checkLimits(program, device);
      program = simplify(program);
      await build(alwaysFilters, false);
    });
  }

  return {
    dispatch,
    explain: (): Explanation => ({
      passes: [...variants].map(([name, { code }]) => ({ name, code })),
      notes: [...new Set(notes)],
    }),
  };
}

function gridBinding(size: DispatchSize, groups: number[]): Binding {
  const words = new Uint32Array(8);
  if ('threads' in size) words.set(size.threads);
  words.set(groups, 4);
  return { kind: 'bytes', bytes: new Uint8Array(words.buffer) };
}
