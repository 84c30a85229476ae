// Runs a dispatch again on the reference: plainly, with rounding errors, or with its invocations in another order.
import type { ReferenceBackend } from '../backends/cpu/index.js';
import type { Listener, MemoryAccess } from '../backends/cpu/interpreter/listener.js';
import { Mask, type LaneLoop } from '../backends/cpu/interpreter/masks.js';
import type { CpuKernel, Schedule } from '../backends/cpu/kernel.js';
import type { CpuBuffer, CpuTexture } from '../backends/cpu/resources.js';
import type { Binding } from '../core/backend.js';
import type { HostBinding, Snapshot } from '../core/verification-types.js';
import type { Span } from '../ir/errors.js';
import { accessOf, type Global, type Program, type Triple } from '../ir/nodes.js';
import { random, range, shuffled } from './random.js';
import { RoundingErrors } from './rounding.js';
import { bytesOf } from './values.js';

export interface Dispatch {
  readonly before: Snapshot;
  readonly threads: Triple;
  readonly workgroupCount: number;
}

/** The bytes of each writable binding after a replay. */
export type Outputs = ReadonlyMap<Global, Uint8Array>;

/** For each word or texel of a binding, the last store to it. */
export interface Writers {
  /** -1 where nothing was written. */
  readonly workgroups: Int32Array;
  /** Indexes `Replayer.stores`. */
  readonly stores: Uint32Array;
}

/** How many parts the lanes of a batch are divided into when they run out of step. */
const PARTS = 6;

/** Ends a replay that its changes have sent into a loop which the plain one left. */
class Runaway extends Error {}

function slice({ runs }: Mask, from: number, to: number): Mask {
  const kept: number[] = [];
  for (let i = 0; i < runs.length; i += 2) {
    if (runs[i] < to && runs[i + 1] > from) kept.push(Math.max(runs[i], from), Math.min(runs[i + 1], to));
  }
  return new Mask(kept);
}

/** Replays the dispatches of one program, one at a time. Each dispatch starts with `plainly`. */
export class Replayer {
  readonly stores: Span[] = [];
  private writers = new Map<Global, Writers>();
  private laneWorkgroups: Float64Array = new Float64Array(0);
  private turns = 0;
  private plainTurns = 0;
  private turnLimit = Infinity;
  private next = random(0);
  private divides = false;
  private readonly errors = new RoundingErrors();
  private readonly kernels: Partial<Record<'plain' | 'rounded' | 'reordered', CpuKernel>> = {};

  constructor(
    private readonly reference: ReferenceBackend,
    private readonly program: Program,
  ) {}

  /** `addressCounts` gives the number of words or texels in each writable binding. */
  async plainly(
    dispatch: Dispatch,
    addressCounts: Map<Global, number>,
    workgroups?: number[],
  ): Promise<{ outputs: Outputs; writers: Map<Global, Writers> }> {
    const writers = new Map<Global, Writers>();
    for (const [global, count] of addressCounts) {
      writers.set(global, { workgroups: new Int32Array(count).fill(-1), stores: new Uint32Array(count) });
    }
    const kernel = (this.kernels.plain ??= this.build({
      batch: (lanes) => (this.laneWorkgroups = lanes),
      access: (access) => this.recorder(access),
    }));
    this.writers = writers;
    const outputs = (await this.run(kernel, dispatch, { workgroups }, Infinity)) as Outputs;
    this.writers = new Map();
    this.plainTurns = this.turns;
    return { outputs, writers };
  }

  /** Gives nothing if the replay would not end. */
  withErrors(dispatch: Dispatch, trial: number, workgroups?: number[]): Promise<Outputs | undefined> {
    this.errors.reseed(trial);
    return this.run((this.kernels.rounded ??= this.build(this.errors)), dispatch, { workgroups }, 4);
  }

  /** The first trial runs everything backwards, and the others at random. Gives nothing if it would not end. */
  reordered(dispatch: Dispatch, trial: number): Promise<Outputs | undefined> {
    const next = (this.next = random(trial));
    const order = (count: number): number[] => (trial ? shuffled(range(count), next) : range(count).reverse());
    const [width, height, depth] = this.program.workgroupSize;
    const schedule = { workgroups: order(dispatch.workgroupCount), localOrder: order(width * height * depth) };
    this.divides = trial > 0;
    const kernel = (this.kernels.reordered ??= this.build({ divide: (active) => this.divide(active) }));
    return this.run(kernel, dispatch, schedule, 4 * PARTS);
  }

  private divide(active: Mask): Mask[] {
    if (!this.divides) return [active];
    const [first, end] = [active.runs[0], active.runs[active.runs.length - 1]];
    const cuts = range(PARTS - 1).map(() => first + Math.round(this.next() * (end - first)));
    const edges = [first, ...cuts.sort((a, b) => a - b), end];
    const parts = range(PARTS)
      .filter((i) => edges[i] < edges[i + 1])
      .map((i) => slice(active, edges[i], edges[i + 1]));
    return shuffled(parts, this.next);
  }

  private build(listener: Listener): CpuKernel {
    listener.iteration = () => () => {
      if (++this.turns > this.turnLimit) throw new Runaway();
    };
    return this.reference.instrument(this.program, listener);
  }

  private recorder({ node, global, mode, address, offsets }: MemoryAccess): LaneLoop | undefined {
    if (mode === 'read' || !global.slot) return undefined;
    const store = this.stores.push(node.span) - 1;
    return (start, end) => {
      const writers = this.writers.get(global);
      if (!writers) return;
      for (let lane = start; lane < end; lane++) {
        const at = address.bits[lane];
        for (let k = 0; at >= 0 && k < offsets.length; k++) {
          writers.workgroups[at + offsets[k]] = this.laneWorkgroups[lane];
          writers.stores[at + offsets[k]] = store;
        }
      }
    };
  }

  /** `patience` is how many times the plain replay's turns of loops this one may take. */
  private async run(
    kernel: CpuKernel,
    { before, threads }: Dispatch,
    schedule: Schedule,
    patience: number,
  ): Promise<Outputs | undefined> {
    const bindings = new Map<Global, Binding>();
    const outputs = new Map<Global, Uint8Array>();
    for (const [global, host] of before) {
      const [binding, memory] = this.upload(host);
      bindings.set(global, binding);
      if (memory && accessOf(global) !== 'read') outputs.set(global, memory);
    }
    this.turns = 0;
    this.turnLimit = patience * (this.plainTurns + 1000);
    try {
      await kernel.run(bindings, { threads }, schedule);
      return outputs;
    } catch (error) {
      if (error instanceof Runaway) return undefined;
      throw error;
    }
  }

  private upload(host: HostBinding): [binding: Binding, memory?: Uint8Array] {
    if (host.kind === 'sampler') return [host];
    if (host.kind === 'texture') {
      const texture = this.reference.createTexture(host.shape) as CpuTexture;
      texture.texels.bytes.set(bytesOf(host));
      return [{ kind: 'texture', texture, baseMipLevel: 0, mipLevelCount: host.levels.length }, texture.texels.bytes];
    }
    const { byteLength } = host.bytes;
    const buffer = this.reference.createBuffer(byteLength) as CpuBuffer;
    buffer.write(host.bytes, 0);
    return [{ kind: 'buffer', buffer, byteOffset: 0, byteLength }, buffer.bytes];
  }
}
