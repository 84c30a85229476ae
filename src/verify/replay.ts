// Runs a dispatch again on the reference, with listeners that carry bounds and look for hazards.
import type { ReferenceBackend } from '../backends/cpu/index.js';
import type { Listener } from '../backends/cpu/interpreter/listener.js';
import type { Machine } from '../backends/cpu/interpreter/machine.js';
import type { CpuTexture } from '../backends/cpu/resources.js';
import type { Binding } from '../core/backend.js';
import type { Hazard, HostBinding, Snapshot } from '../core/verification-types.js';
import { roundUp } from '../ir/layout.js';
import { accessOf, type Global, type Program, type Triple, type Value } from '../ir/nodes.js';
import { Arithmetic } from './bounds/arithmetic.js';
import { ALL_SITES, Atomics, findUsedAtomics, type Contention } from './bounds/atomics.js';
import { Branches } from './bounds/branches.js';
import { BoundedRegister } from './bounds/register.js';
import { Regrouping } from './bounds/regrouping.js';
import { Samples } from './bounds/sampling.js';
import { Shadows } from './bounds/shadow.js';
import { Transfers } from './bounds/transfers.js';
import { bytesOf } from './comparison/layout.js';
import { FaultyValues } from './hazards/faulty-values.js';
import type { History } from './hazards/history.js';
import { HazardLog } from './hazards/log.js';
import { Races } from './hazards/races.js';
import { describeInvocation, Invocations, volume, type Schedule } from './invocations.js';

export interface ReplayJob {
  readonly program: Program;
  readonly before: Snapshot;
  readonly threads: Triple;
  readonly schedule: Schedule;
  readonly loopBudget?: number;
  /** Whether a binding is to be compared without regard to the order of its elements. */
  isSet(global: Global): boolean;
}

export interface Replay {
  readonly source: string;
  readonly sampled: boolean;
  readonly hazards: Hazard[];
  /** The bytes of each writable binding. */
  readonly outputs: ReadonlyMap<Global, Uint8Array>;
  readonly invocations: Invocations;
  readonly histories: ReadonlyMap<Global, History>;
  readonly shadows: Shadows;
}

/** A trial on this many workgroups finds most contended atomics, and so saves running a long dispatch twice. */
const TRIAL_WORKGROUPS = [0, 1];
const LONG_DISPATCH = 16;

/** The listeners of one run. */
class Listeners {
  readonly all: readonly Listener[];
  readonly log: HazardLog;
  readonly invocations: Invocations;
  readonly shadows: Shadows;
  readonly races: Races;
  readonly atomics: Atomics;

  constructor(machine: Machine, { program, before, schedule, isSet }: ReplayJob, used: Set<Value>, known: Contention) {
    const log = (this.log = new HazardLog(program.source));
    const invocations = (this.invocations = new Invocations(machine, schedule));
    const shadows = (this.shadows = new Shadows(invocations, isSet));
    const branches = new Branches(machine, shadows);
    const regrouping = new Regrouping(machine);
    this.races = new Races(machine, invocations, log, before);
    this.atomics = new Atomics(machine, invocations, shadows, branches, log, used, known);
    this.all = [
      invocations,
      this.races,
      new FaultyValues(machine, invocations, log),
      shadows,
      branches,
      regrouping,
      new Arithmetic(machine, regrouping),
      new Transfers(machine, invocations, shadows, branches, before),
      new Samples(machine),
      this.atomics,
    ];
  }
}

/** Gives the binding, and the memory that a run changes. A buffer that is only read needs no copy. */
function upload(reference: ReferenceBackend, global: Global, host: HostBinding): [Binding, Uint8Array?] {
  const isWritable = accessOf(global) !== 'read';
  if (host.kind === 'sampler' || (host.kind === 'bytes' && !isWritable)) return [host];
  if (host.kind === 'bytes') {
    const bytes = new Uint8Array(roundUp(host.bytes.length, 4)).subarray(0, host.bytes.length);
    bytes.set(host.bytes);
    return [{ kind: 'bytes', bytes }, bytes];
  }
  const texture = reference.createTexture(host.shape) as CpuTexture;
  const { bytes } = texture.texels;
  bytes.set(bytesOf(host));
  return [
    { kind: 'texture', texture, baseMipLevel: 0, mipLevelCount: host.levels.length },
    isWritable ? bytes : undefined,
  ];
}

export async function replay(reference: ReferenceBackend, job: ReplayJob): Promise<Replay> {
  const { program, before, threads, schedule, loopBudget } = job;
  const bindings = new Map<Global, Binding>();
  const outputs = new Map<Global, Uint8Array>();
  for (const [global, host] of before) {
    const [binding, memory] = upload(reference, global, host);
    bindings.set(global, binding);
    if (memory) outputs.set(global, memory);
  }
  const used = findUsedAtomics(program);
  // The workgroups that a sample leaves out may contend for any atomic in storage.
  const known: Contention = new Map(schedule.sample && [...outputs.keys()].map((global) => [global, ALL_SITES]));
  let isTrial = used.size > 0 && !schedule.sample && volume(schedule.workgroupCounts) > LONG_DISPATCH;

  for (; ; isTrial = false) {
    const run = isTrial ? { ...job, schedule: { ...schedule, sample: TRIAL_WORKGROUPS } } : job;
    let listeners!: Listeners;
    let zeros: Float32Array | undefined;
    const kernel = reference.instrument(program, loopBudget, {
      createRegister: (laneCount) => new BoundedRegister((zeros ??= new Float32Array(laneCount))),
      listen: (machine) => (listeners = new Listeners(machine, run, used, known)).all,
    });
    const { log, invocations, shadows, races, atomics } = listeners;
    try {
      await kernel.run(bindings, { threads }, run.schedule.sample);
    } catch (error) {
      if (!kernel.overrun) throw error;
      const id = invocations.idOf(invocations.first + kernel.overrun.lane);
      const message = `${describeInvocation(id)} has not left this loop after ${loopBudget} iterations; if it does end, raise loopBudget`;
      log.add('endless-loop', kernel.overrun.loop, () => ({ id, message }));
    }
    if (kernel.overrun || !(atomics.learn() || isTrial)) {
      const { histories } = races;
      return {
        source: program.source,
        sampled: !!schedule.sample,
        hazards: log.list(),
        outputs,
        invocations,
        histories,
        shadows,
      };
    }
    for (const [global, memory] of outputs) memory.set(bytesOf(before.get(global)!));
  }
}
