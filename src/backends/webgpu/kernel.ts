// Compiles and dispatches a plain kernel. Any other, and any dispatch out of the ordinary, is handed to variants.ts.
import type { Binding, Bindings, CompileOptions, DeviceKernel, DispatchSize } from '../../core/backend.js';
import type { DownlevelError } from '../../ir/errors.js';
import { walkProgram, type Program } from '../../ir/nodes.js';
import { guardBounds } from '../../ir/passes/guard-bounds.js';
import { GRID_NAME, gridOf, ORIGIN, SIDE, volumeOf, type Grid } from './grid.js';
import { bindPipeline, createPipeline, type Pipeline } from './pipeline.js';
import { FIRST_GUESS, TRUSTED_MILLISECONDS } from './queue.js';
import type { Context } from './resources.js';
import type { Variants } from './variants.js';
import { assembleShader, exposeResources } from './wgsl/assemble.js';

/** What is known of a kernel before any shader is made for it. */
export interface Source {
  readonly original: Program;
  /** After `exposeResources`. */
  readonly program: Program;
  readonly options: CompileOptions;
  readonly hasLoops: boolean;
}

/** One dispatch. */
export interface Call {
  readonly bindings: Bindings;
  readonly size: DispatchSize;
  readonly grid: Grid;
  /** A guess at how long it takes, which counts each loop once. */
  readonly milliseconds: number;
  readonly fail?: (error: DownlevelError) => void;
}

export async function compileKernel(
  context: Context,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const program = await exposeResources(original);
  const globalsByName = new Map(original.globals.map((global) => [global.name, global]));
  let operations = 0;
  let hasLoops = false;
  walkProgram(program, ({ op }) => (operations++, (hasLoops ||= op === 'loop')));
  const onlyBuffers = program.globals.every(({ type }) => type.form === 'pointer');
  const isPlain = onlyBuffers && !hasLoops && !options.unchecked && !context.compatibility;
  const plain = isPlain
    ? await createPipeline(context, assembleShader(guardBounds(program))).catch(() => 'refused' as const)
    : undefined;

  let variants: Variants | undefined;
  async function loadVariants(): Promise<void> {
    // Supervision is only fetched ahead, to save a round trip.
    const needsSupervision = hasLoops && !options.unchecked;
    const [{ Variants }] = await Promise.all([
      import('./variants.js'),
      needsSupervision && import('./supervision/index.js'),
    ]);
    variants = await new Variants(context, { original, program, options, hasLoops }).start(plain);
  }
  if (typeof plain !== 'object') await loadVariants();
  const pipeline = plain as Pipeline;
  // Most kernels are dispatched at one size again and again.
  let grid = gridOf(ORIGIN, program.workgroupSize);

  return {
    dispatch(bindings, size, fail) {
      const threads = 'threads' in size ? size.threads : ORIGIN;
      if (threads.some((count, axis) => count !== grid.threads[axis])) grid = gridOf(threads, program.workgroupSize);
      const { groups, uniform } = grid;
      const milliseconds = volumeOf(threads) * operations * FIRST_GUESS;
      if (variants || threads === ORIGIN || milliseconds > TRUSTED_MILLISECONDS || Math.max(...groups) > SIDE) {
        const call = { bindings, size, grid, milliseconds, fail };
        return variants ? variants.dispatch(call) : loadVariants().then(() => variants!.dispatch(call));
      }
      const supply = (name: string): Binding =>
        name === GRID_NAME ? uniform : bindings.get(globalsByName.get(name)!)!;
      context.queue.expect(milliseconds);
      bindPipeline(context, pipeline, supply).dispatchWorkgroups(groups[0], groups[1], groups[2]);
    },
    explain: () => variants?.explain() ?? { passes: [{ name: 'compute', code: pipeline.code }], notes: [] },
  };
}
