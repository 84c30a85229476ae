// Compiles and dispatches a plain kernel. Any other, and any dispatch out of the ordinary, is handed to variants.ts.
import type { Binding, Bindings, CompileOptions, DeviceKernel, DispatchSize } from '../../core/backend.js';
import type { DownlevelError } from '../../ir/errors.js';
import { walkProgram, type Program } from '../../ir/nodes.js';
import { mayHaveSafeIndices } from '../../ir/passes/guard-bounds.js';
import { GRID_NAME, gridOf, ORIGIN, SIDE, volumeOf, type Grid } from './grid.js';
import type { KernelTextures } from './kernel-textures.js';
import { bindPipeline, createPipeline, type Pipeline } from './pipeline.js';
import { FIRST_GUESS, TRUSTED_MILLISECONDS } from './queue.js';
import type { Context } from './resources.js';
import type { Variants } from './variants.js';
import { assembleShader, exposeResources, type Tools } from './wgsl/assemble.js';

/** What is known of a kernel before any shader is made for it. */
export interface Source {
  readonly original: Program;
  /** After `exposeResources`. */
  readonly program: Program;
  readonly options: CompileOptions;
  readonly hasLoops: boolean;
  readonly textures?: KernelTextures;
  readonly tools: Tools;
  /** How many an invocation does. Unless the kernel is plain, this counts each loop once. */
  readonly operations: number;
  /** Whether it is checked, its loops are short, and the device has no fault that bears on it. */
  readonly isPlain: boolean;
}

/** One dispatch. */
export interface Call {
  readonly bindings: Bindings;
  readonly size: DispatchSize;
  readonly grid: Grid;
  /** A guess at how long it takes. */
  readonly milliseconds: number;
  readonly fail?: (error: DownlevelError) => void;
}

async function study(context: Context, original: Program, options: CompileOptions): Promise<Source> {
  const program = await exposeResources(original);
  let instructions = 0;
  let hasLoops = false;
  walkProgram(program, ({ op }) => (instructions++, (hasLoops ||= op === 'loop')));
  const { unchecked } = options;
  const [forTextures, forLoops, forIndices] = await Promise.all([
    program.globals.some(({ type }) => type.form !== 'pointer') ? import('./kernel-textures.js') : undefined,
    hasLoops ? import('./short-loops.js') : undefined,
    !unchecked && mayHaveSafeIndices(program) ? import('../../ir/passes/safe-indices.js') : undefined,
  ]);
  const textures = forTextures && new forTextures.KernelTextures(context, program, unchecked);
  const tools = {
    unchecked,
    findSafeIndices: forIndices?.findSafeIndices,
    isCounter: forLoops?.isCounter,
    forTextures: textures?.extension,
  };
  const isTroubled = context.compatibility || textures?.alwaysFilters || (hasLoops && context.quirks.capsLoops);
  const known = forLoops ? forLoops.operationsWithShortLoops(program) : instructions;
  const isPlain = known !== undefined && !unchecked && !isTroubled;
  return {
    original,
    program,
    options,
    hasLoops,
    textures,
    tools,
    isPlain,
    operations: isPlain ? known : instructions,
  };
}

export async function compileKernel(
  context: Context,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const source = await study(context, original, options);
  const { program, textures, operations } = source;
  const globalsByName = new Map(original.globals.map((global) => [global.name, global]));
  const plain = source.isPlain
    ? await createPipeline(context, assembleShader(program, source.tools), textures?.binder(false)).catch(
        () => 'refused' as const,
      )
    : undefined;

  let variants: Variants | undefined;
  async function loadVariants(): Promise<void> {
    // Supervision is only fetched ahead, to save a round trip.
    const needsSupervision = source.hasLoops && !options.unchecked;
    const [{ Variants }] = await Promise.all([
      import('./variants.js'),
      needsSupervision && import('./supervision/index.js'),
    ]);
    variants = await new Variants(context, source).start(plain);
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
      const isLarge = milliseconds > TRUSTED_MILLISECONDS || Math.max(...groups) > SIDE;
      if (variants || isLarge || 'indirect' in size || (textures && !textures.suit(bindings))) {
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
