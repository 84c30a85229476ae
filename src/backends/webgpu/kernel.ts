// A kernel has a shader for each set of needs that its dispatches have had. The rarer ones, and the code that makes them,
// load at the first dispatch that needs them.
import type {
  Binding,
  Bindings,
  BytesBinding,
  CompileOptions,
  DeviceKernel,
  DispatchSize,
  Explanation,
  LateError,
} from '../../core/backend.js';
import { download } from '../../core/deadline.js';
import { walkProgram, type Global, type Program, type Triple } from '../../ir/nodes.js';
import { findCounters } from '../../ir/passes/loop-counters.js';
import { findUnprovedLoops } from '../../ir/passes/unproved-loops.js';
import { GRID_NAME, gridOf, LEDGER_NAME, ORIGIN, volumeOf, type Grid } from './grid.js';
import type { KernelTextures } from './kernel-textures.js';
import { FIRST_GUESS, SIDE, TRUSTED_MILLISECONDS } from './limits.js';
import { operationsWithShortLoops } from './loop-costs.js';
import { FILTERS, FOLDS, SUPERVISED, VOUCHED } from './needs.js';
import { bindPipeline, createPipeline, type Pipeline, type Supply } from './pipeline.js';
import type { Fitting } from './refusals.js';
import type { Context } from './resources.js';
import type { Supervisor } from './supervision/supervisor.js';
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
  /** How many an invocation does. Unless its loops are short, this counts each once. */
  readonly operations: number;
  /** Whether it has loops that are not short, or that the driver may cut short. */
  readonly needsSupervision: boolean;
}

/** What one dispatch was given. */
export interface Call {
  readonly bindings: Bindings;
  readonly size: DispatchSize;
  readonly grid: Grid;
  readonly fail?: (error: LateError) => void;
}

/** Records a dispatch of `counts` workgroups, or of as many as an indirect size says. */
export type Launch = (call: Call, uniform: BytesBinding, counts: Triple) => void;

/** One of a kernel's shaders. */
interface Variant {
  readonly code: string;
  readonly launch: Launch;
  /** What its name says of how it is adapted. */
  readonly traits?: string;
}

async function study(context: Context, original: Program, options: CompileOptions): Promise<Source> {
  const program = await exposeResources(original);
  let instructions = 0;
  let hasLoops = false;
  walkProgram(program, ({ op }) => (instructions++, (hasLoops ||= op === 'loop')));
  const { unchecked } = options;
  const textures = program.globals.some(({ type }) => type.form !== 'pointer')
    ? new (await download(import('./kernel-textures.js'))).KernelTextures(context, program, unchecked)
    : undefined;
  const tools = { unchecked, forTextures: textures?.extension };
  const known = hasLoops ? operationsWithShortLoops(program) : undefined;
  const needsSupervision = hasLoops && (known === undefined || context.quirks.capsLoops);
  return { original, program, options, hasLoops, textures, tools, operations: known ?? instructions, needsSupervision };
}

/** Loops are watched if they draw on a budget, or if the driver may cut them short. */
function importSupervision(
  { quirks }: Context,
  { program, options, hasLoops }: Source,
): Promise<{ supervise(kernel: WebGpuKernel): Promise<Supervisor> }> {
  const isWatched = hasLoops && (quirks.capsLoops || (options.loopBudget && findUnprovedLoops(program).size));
  if (!isWatched) return import('./supervision/index.js');
  let hasCounters = false;
  walkProgram(program, (node) => (hasCounters ||= node.op === 'loop' && findCounters(node).length > 0));
  return hasCounters ? import('./supervision/watched.js') : import('./supervision/uncounted.js');
}

export class WebGpuKernel implements DeviceKernel {
  /** By the sum of the needs that each meets. */
  readonly variants = new Map<number, Variant>();
  readonly notes = new Set<string>();
  /** Whether the device has the kernel's own source, which is supervised only if its grid does not fit. */
  isAsWritten = false;
  supervisor?: Supervisor;
  /** Present once the device has refused the program as it stands. */
  fitting?: Fitting;
  private readonly globalsByName: ReadonlyMap<string, Global>;
  /** The last dispatch's. Most kernels are dispatched at one size again and again. */
  private grid: Grid;

  constructor(
    readonly context: Context,
    readonly source: Source,
  ) {
    this.globalsByName = new Map(source.original.globals.map((global) => [global.name, global]));
    this.grid = gridOf(ORIGIN, source.program.workgroupSize);
  }

  dispatch(bindings: Bindings, size: DispatchSize, fail?: Call['fail']): void | Promise<void> {
    const { program, textures, operations, needsSupervision } = this.source;
    const detour = textures?.withStandIns(bindings, (others) => this.dispatch(others, size, fail));
    if (detour) return detour;
    const threads = 'threads' in size ? size.threads : ORIGIN;
    if (threads.some((count, axis) => count !== this.grid.threads[axis]))
      this.grid = gridOf(threads, program.workgroupSize);
    const { grid } = this;
    const milliseconds = volumeOf(threads) * operations * FIRST_GUESS;
    const mayBeLong = !this.isAsWritten && (needsSupervision || milliseconds > TRUSTED_MILLISECONDS);
    let needs = ('threads' in size ? 0 : FOLDS) | (textures?.mustFilter(bindings) ? FILTERS : 0);
    if (mayBeLong || Math.max(...grid.groups) > SIDE) {
      needs |= SUPERVISED | (this.supervisor?.vouchesFor(bindings, volumeOf(threads)) ? VOUCHED : 0);
    }
    const variant = this.variants.get(needs);
    if (!variant) return this.build(needs).then(() => this.dispatch(bindings, size, fail));
    const call = { bindings, size, grid, fail };
    if (needs & SUPERVISED) return this.supervisor!.dispatch(call, variant.launch);
    this.context.queue.expect(milliseconds);
    variant.launch(call, grid.uniform, grid.groups);
  }

  explain(): Explanation {
    const passes = [...this.variants].map(([needs, { code, traits = '' }]) => ({
      name: `compute${traits}${needs & SUPERVISED ? ', supervised' : ''}`,
      code,
    }));
    return { passes, notes: [...this.notes] };
  }

  /** Makes the variant for these needs. */
  async build(needs: number): Promise<void> {
    const { context, source } = this;
    if (needs & SUPERVISED)
      this.supervisor ??= await (await download(importSupervision(context, source))).supervise(this);
    const isOrdinary = !(needs & (FILTERS | FOLDS)) && !context.compatibility && !this.fitting;
    if (isOrdinary) {
      const shader = needs ? this.supervisor!.assemble(needs) : assembleShader(source.program, source.tools);
      const pipeline = await createPipeline(context, shader, source.textures?.binder(false)).catch(() => undefined);
      if (pipeline) return this.add(needs, pipeline);
    }
    await (await download(import('./adaptations.js'))).buildAdapted(this, needs, isOrdinary);
  }

  /** Adds a variant that is launched in the ordinary way. */
  add(needs: number, pipeline: Pipeline): void {
    const launch: Launch = ({ bindings }, uniform, counts) =>
      bindPipeline(this.context, pipeline, this.supply(bindings, uniform)).dispatchWorkgroups(...counts);
    this.variants.set(needs, { code: pipeline.code, launch });
  }

  supply(bindings: Bindings, grid: Binding): Supply {
    return (name) => {
      if (name === GRID_NAME) return grid;
      return name === LEDGER_NAME ? this.context.ledger!.binding : bindings.get(this.globalsByName.get(name)!)!;
    };
  }
}

export async function compileKernel(
  context: Context,
  program: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  const source = await study(context, program, options);
  const kernel = new WebGpuKernel(context, source);
  const filters = source.textures?.alwaysFilters ? FILTERS : 0;
  if (options.unchecked && !filters) await (await download(import('./as-written.js'))).buildAsWritten(kernel);
  if (!kernel.isAsWritten) await kernel.build(filters | (source.needsSupervision ? SUPERVISED : 0));
  return kernel;
}
