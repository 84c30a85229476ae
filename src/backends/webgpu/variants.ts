// The forms of one kernel. The rarer ones, and the code that makes them, load at the first dispatch that needs them.
import type { Bindings, CompileOptions, Explanation, TextureBinding } from '../../core/backend.js';
import { textureArgument, walkProgram, type Global, type Program } from '../../ir/nodes.js';
import type { TextureType } from '../../ir/types.js';
import type { Folding } from './folding.js';
import { createPipeline, type Pipeline } from './pipeline.js';
import type { Fitting } from './refusals.js';
import type { Context, WebGpuTexture } from './resources.js';
import type { Supervisor } from './supervision/index.js';
import { generateShader, type Extension } from './wgsl/index.js';

/** The shader does its own filtering. */
export const FILTERS = 1;
/** The device runs a grid of another shape than the kernel sees. */
export const FOLDS = 2;
/** The dispatch may be sliced, and the shader reports on its loops. */
export const SUPERVISED = 4;
/** The host has seen that counted loops stay within their arrays. */
export const VOUCHED = 8;

export interface Variant {
  readonly pipeline: Pipeline;
  readonly code: string;
  readonly filtering?: typeof import('./wgsl/filter-in-shader.js');
  readonly folding?: Folding;
  readonly supervisor?: Supervisor;
}

export class Variants {
  /** By the sum of the needs that each meets. */
  readonly built = new Map<number, Variant>();
  alwaysFilters = false;
  supervisor?: Supervisor;
  /** The textures that the program reads through a sampler. */
  private readonly sampled = new Set<Global>();
  private readonly notes = new Set<string>();
  /** Present once the device has refused the program as it stands. */
  private fitting?: Fitting;

  constructor(
    private readonly context: Context,
    private readonly program: Program,
    private readonly options: CompileOptions,
  ) {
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

  mustFilter(bindings: Bindings): boolean {
    if (this.alwaysFilters || !this.sampled.size) return this.alwaysFilters;
    const isFloat32 = (global: Global): boolean =>
      ((bindings.get(global) as TextureBinding).texture as WebGpuTexture).shape.format.endsWith('32float');
    return !this.context.device.features.has('float32-filterable') && [...this.sampled].some(isFloat32);
  }

  /** Says whether the device could be given an unchecked kernel's own source. */
  async buildAsWritten(original: Program, hasLoops: boolean): Promise<boolean> {
    if (this.alwaysFilters) return false;
    const { buildAsWritten } = await import('./as-written.js');
    const note = await buildAsWritten(original, this.options, hasLoops, this.context.quirks, async (shader) => {
      this.built.set(0, { pipeline: await createPipeline(this.context, shader, this.sampledNames), code: shader.code });
    });
    if (note) this.notes.add(note);
    return !note;
  }

  /** Rejects with `'unsupported'` if the program cannot be made to fit the device. */
  async build(needs: number): Promise<void> {
    try {
      this.built.set(needs, await this.compile(needs));
    } catch (error) {
      if (this.fitting) throw error;
      this.fitting = (await import('./refusals.js')).fit(
        this.program,
        this.context.device,
        !!this.supervisor?.needsLedger,
      );
      for (const note of this.fitting.notes) this.notes.add(note);
      return this.build(needs);
    }
    if (needs & FILTERS) {
      this.notes.add('The device cannot sample one of the textures, so the shader loads texels and filters them.');
    }
    if (needs & FOLDS) this.notes.add('For an indirect dispatch, each workgroup works out its own id.');
  }

  explain(): Explanation {
    const passes = [...this.built.values()].map(({ code, filtering, folding, supervisor }) => {
      const traits = [filtering && 'filtering in the shader', folding && 'folded grid', supervisor && 'supervised'];
      return { name: ['compute', ...traits].filter(Boolean).join(', '), code };
    });
    return { passes, notes: [...this.notes, ...(this.supervisor?.notes ?? [])] };
  }

  private get sampledNames(): string[] {
    return [...this.sampled].map(({ name }) => name);
  }

  private async compile(needs: number): Promise<Variant> {
    const { context, options, fitting } = this;
    const filtering = needs & FILTERS ? await import('./wgsl/filter-in-shader.js') : undefined;
    const folding = needs & FOLDS ? await (await import('./folding.js')).foldingFor(context) : undefined;
    const llvmpipe = context.quirks.isLlvmpipe ? await import('./wgsl/llvmpipe.js') : undefined;
    const supervisor =
      needs & SUPERVISED
        ? (this.supervisor ??= new (await import('./supervision/index.js')).Supervisor(context, this.program, options))
        : undefined;
    const fitted = fitting?.program ?? this.program;
    const plan = supervisor?.plan(fitted, !!fitting, !!(needs & VOUCHED));
    const extensions = [
      filtering && { rewrite: (program: Program) => filtering.filterInShader(program, !!llvmpipe) },
      context.compatibility,
      llvmpipe,
      plan?.budget,
      fitting?.extension,
      folding ?? plan?.offset,
      plan?.launch,
    ].filter((extension): extension is Extension => !!extension);
    const shader = generateShader(plan?.program ?? fitted, { unchecked: options.unchecked, extensions });
    const pipeline = await createPipeline(context, shader, filtering ? [] : this.sampledNames);
    return { pipeline, code: shader.code, filtering, folding, supervisor };
  }
}
