import type {
  Bindings,
  BytesBinding,
  CompileOptions,
  DeviceKernel,
  DispatchSize,
  TextureBinding,
} from '../../core/backend.js';
import type { DownlevelError } from '../../ir/errors.js';
import { walkProgram, type Global, type Program, type Triple } from '../../ir/nodes.js';
import { GRID_NAME, gridOf, LEDGER_NAME, ORIGIN, SIDE, volumeOf } from './grid.js';
import { bindPipeline } from './pipeline.js';
import { FIRST_GUESS, TRUSTED_MILLISECONDS } from './queue.js';
import type { Context } from './resources.js';
import { FILTERS, FOLDS, SUPERVISED, Variants, VOUCHED, type Variant } from './variants.js';
import { exposeResources } from './wgsl/index.js';

type Fail = (error: DownlevelError) => void;

/** SwiftShader loads from the wrong level of a view that has several levels and does not start at level 0. */
function needsStandIn({ softwareRendered, compatibility }: Context, global: Global, bindings: Bindings): boolean {
  const { baseMipLevel, mipLevelCount } = bindings.get(global) as TextureBinding;
  return (softwareRendered && baseMipLevel > 0 && mipLevelCount > 1) || !!compatibility?.cannotBind(global, bindings);
}

export async function compileKernel(
  context: Context,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const program = await exposeResources(original);
  const globalsByName = new Map(original.globals.map((global) => [global.name, global]));
  const textures = original.globals.filter(({ type }) => type.form === 'texture');
  let operations = 0;
  let hasLoops = false;
  walkProgram(program, ({ op }) => (operations++, (hasLoops ||= op === 'loop')));

  const variants = new Variants(context, program, options);
  const isAsWritten = options.unchecked && (await variants.buildAsWritten(original, hasLoops));
  const usual = hasLoops && !isAsWritten ? SUPERVISED : 0;
  if (!isAsWritten) await variants.build(usual | (variants.alwaysFilters ? FILTERS : 0));
  // Most kernels are dispatched at one size again and again.
  let grid = gridOf(ORIGIN, program.workgroupSize);

  /** Records a dispatch of `counts` workgroups, or of as many as an indirect size says. */
  function launch(
    variant: Variant,
    bindings: Bindings,
    size: DispatchSize,
    uniform: BytesBinding,
    counts: Triple,
  ): void {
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

  function dispatch(bindings: Bindings, size: DispatchSize, fail?: Fail): void | Promise<void> {
    const affected = textures.filter((global) => needsStandIn(context, global, bindings));
    if (affected.length) {
      return import('./stand-ins.js').then(({ withStandIns }) =>
        withStandIns(context, bindings, affected, (replaced) => dispatch(replaced, size, fail)),
      );
    }
    const threads = 'threads' in size ? size.threads : ORIGIN;
    if (threads.some((count, axis) => count !== grid.threads[axis])) grid = gridOf(threads, program.workgroupSize);
    const { groups, uniform } = grid;
    const milliseconds = volumeOf(threads) * operations * FIRST_GUESS;
    const isLarge = groups.some((count) => count > SIDE) || (milliseconds > TRUSTED_MILLISECONDS && !isAsWritten);
    const needs =
      (isLarge ? SUPERVISED : usual) |
      (usual && variants.supervisor!.vouchesFor(bindings, volumeOf(threads)) ? VOUCHED : 0) |
      ('threads' in size ? 0 : FOLDS) |
      (variants.mustFilter(bindings) ? FILTERS : 0);
    const variant = variants.built.get(needs);
    if (!variant) return variants.build(needs).then(() => dispatch(bindings, size, fail));
    if (variant.supervisor) {
      const launchSlice = (slice: BytesBinding, counts: Triple): void => launch(variant, bindings, size, slice, counts);
      return variant.supervisor.dispatch({ bindings, grid, launch: launchSlice, fail });
    }
    context.queue.expect(milliseconds);
    launch(variant, bindings, size, uniform, groups);
  }

  return { dispatch, explain: () => variants.explain() };
}
