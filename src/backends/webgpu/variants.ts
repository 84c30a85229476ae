// The forms of a kernel that is not plain. The rarer ones, and the code that makes them, load at the first dispatch that
// needs them.
import type { BytesBinding, Explanation } from '../../core/backend.js';
import type { Global, Program, Triple } from '../../ir/nodes.js';
import { findSafeIndices } from '../../ir/passes/safe-indices.js';
import type { Folding } from './folding.js';
import { GRID_NAME, LEDGER_NAME, SIDE, volumeOf } from './grid.js';
import type { Call, Source } from './kernel.js';
import { bindPipeline, createPipeline, type Pipeline } from './pipeline.js';
import { TRUSTED_MILLISECONDS } from './queue.js';
import type { Fitting } from './refusals.js';
import type { Context } from './resources.js';
import type { Supervisor } from './supervision/index.js';
import { assembleShader, type Extension } from './wgsl/assemble.js';

/** The shader does its own filtering. */
const FILTERS = 1;
/** The device runs a grid of another shape than the kernel sees. */
const FOLDS = 2;
/** The dispatch may be sliced, and the shader reports on its loops. */
const SUPERVISED = 4;
/** The host has seen that counted loops stay within their arrays. */
const VOUCHED = 8;

interface Variant {
  readonly pipeline: Pipeline;
  readonly filtering?: typeof import('./wgsl/filter-in-shader.js');
  readonly folding?: Folding;
  readonly supervisor?: Supervisor;
}

export class Variants {
  /** By the sum of the needs that each meets. */
  private readonly built = new Map<number, Variant>();
  private readonly notes = new Set<string>();
  private readonly globalsByName: ReadonlyMap<string, Global>;
  private isAsWritten = false;
  /** What every dispatch needs. */
  private usual = 0;
  private supervisor?: Supervisor;
  /** Present once the device has refused the program as it stands. */
  private fitting?: Fitting;

  constructor(
    private readonly context: Context,
    private readonly source: Source,
  ) {
    this.globalsByName = new Map(source.original.globals.map((global) => [global.name, global]));
  }

  /** Makes the usual variant. `plain` is what came of compiling it as a plain kernel, if that was tried. */
  async start(plain?: Pipeline | 'refused'): Promise<this> {
    const { options, hasLoops, textures } = this.source;
    const alwaysFilters = textures?.alwaysFilters;
    if (plain === 'refused') await this.fit();
    else if (plain) this.built.set(0, { pipeline: plain });
    else if (options.unchecked && !alwaysFilters) await this.buildAsWritten();
    if (this.built.size) return this;
    if (hasLoops) this.usual = SUPERVISED;
    await this.build(this.usual | (alwaysFilters ? FILTERS : 0));
    return this;
  }

  dispatch(call: Call): void | Promise<void> {
    const { context, usual } = this;
    const { textures } = this.source;
    const { bindings, size, grid, milliseconds } = call;
    const affected = textures?.needingStandIns(bindings);
    if (affected?.length) {
      return import('./stand-ins.js').then(({ withStandIns }) =>
        withStandIns(context, bindings, affected, (replaced) => this.dispatch({ ...call, bindings: replaced })),
      );
    }
    const isLarge =
      grid.groups.some((count) => count > SIDE) || (milliseconds > TRUSTED_MILLISECONDS && !this.isAsWritten);
    const needs =
      (isLarge ? SUPERVISED : usual) |
      (usual && this.supervisor!.vouchesFor(bindings, volumeOf(grid.threads)) ? VOUCHED : 0) |
      ('threads' in size ? 0 : FOLDS) |
      (textures?.mustFilter(bindings) ? FILTERS : 0);
    const variant = this.built.get(needs);
    if (!variant) return this.build(needs).then(() => this.dispatch(call));
    const launch = (uniform: BytesBinding, counts: Triple): void => this.launch(variant, call, uniform, counts);
    if (variant.supervisor) return variant.supervisor.dispatch({ bindings, grid, launch, fail: call.fail });
    context.queue.expect(milliseconds);
    launch(grid.uniform, grid.groups);
  }

  explain(): Explanation {
    const passes = [...this.built.values()].map(({ pipeline, filtering, folding, supervisor }) => {
      const traits = [filtering && 'filtering in the shader', folding && 'folded grid', supervisor && 'supervised'];
      return { name: ['compute', ...traits].filter(Boolean).join(', '), code: pipeline.code };
    });
    return { passes, notes: [...this.notes, ...(this.supervisor?.notes ?? [])] };
  }

  /** Records a dispatch of `counts` workgroups, or of as many as an indirect size says. */
  private launch(variant: Variant, { bindings, size }: Call, uniform: BytesBinding, counts: Triple): void {
    const { context, globalsByName } = this;
    const { pipeline, filtering, folding } = variant;
    const gridBinding = 'indirect' in size ? folding!.prepare(size.indirect, size.byteOffset, uniform.bytes) : uniform;
    const pass = bindPipeline(context, pipeline, (name) => {
      if (name === GRID_NAME) return gridBinding;
      if (name === LEDGER_NAME) return context.ledger!.binding;
      const binding = bindings.get(globalsByName.get(name)!)!;
      return filtering && binding.kind === 'sampler' ? filtering.samplerAsUniform(binding.sampler) : binding;
    });
    if (folding) pass.dispatchWorkgroupsIndirect(folding.plan, 0);
    else pass.dispatchWorkgroups(counts[0], counts[1], counts[2]);
  }

  /** Gives the device an unchecked kernel's own source, or notes why that cannot be done. */
  private async buildAsWritten(): Promise<void> {
    const { context, source } = this;
    const { buildAsWritten } = await import('./as-written.js');
    const note = await buildAsWritten(source, context.quirks, async (shader) => {
      this.built.set(0, { pipeline: await createPipeline(context, shader, source.textures?.binder(false)) });
    });
    if (note) this.notes.add(note);
    this.isAsWritten = !note;
  }

  /** Rejects with `'unsupported'` if the program cannot be made to fit the device. */
  private async fit(): Promise<void> {
    const { fit } = await import('./refusals.js');
    this.fitting = fit(this.source.program, this.context.device, !!this.supervisor?.needsLedger);
    for (const note of this.fitting.notes) this.notes.add(note);
  }

  private async build(needs: number): Promise<void> {
    try {
      this.built.set(needs, await this.compile(needs));
    } catch (error) {
      if (this.fitting) throw error;
      await this.fit();
      return this.build(needs);
    }
    if (needs & FILTERS) {
      this.notes.add('The device cannot sample one of the textures, so the shader loads texels and filters them.');
    }
    if (needs & FOLDS) this.notes.add('For an indirect dispatch, each workgroup works out its own id.');
  }

  private async compile(needs: number): Promise<Variant> {
    const { context, fitting } = this;
    const { program, tools, textures } = this.source;
    const filtering = needs & FILTERS ? await import('./wgsl/filter-in-shader.js') : undefined;
    const folding = needs & FOLDS ? await (await import('./folding.js')).foldingFor(context) : undefined;
    const llvmpipe = context.quirks.isLlvmpipe ? await import('./wgsl/llvmpipe.js') : undefined;
    const supervisor =
      needs & SUPERVISED
        ? (this.supervisor ??= new (await import('./supervision/index.js')).Supervisor(context, this.source))
        : undefined;
    const fitted = fitting?.program ?? program;
    const plan = await supervisor?.plan(fitted, !!fitting, !!(needs & VOUCHED));
    const extensions = [
      filtering && { rewrite: (guarded: Program) => filtering.filterInShader(guarded, !!llvmpipe) },
      context.compatibility,
      llvmpipe,
      plan?.budget,
      fitting?.extension,
      folding ?? plan?.offset,
      plan?.skip,
      plan?.launch,
    ].filter((extension): extension is Extension => !!extension);
    // A loop that supervision has split has safe indices, even if its source had none.
    const shader = assembleShader(plan?.program ?? fitted, { ...tools, findSafeIndices }, extensions);
    const pipeline = await createPipeline(context, shader, textures?.binder(!!filtering));
    return { pipeline, filtering, folding, supervisor };
  }
}
