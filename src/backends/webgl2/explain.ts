import type { Explanation } from '../../core/backend.js';
import type { Span } from '../../ir/errors.js';
import type { Memory } from '../../ir/flat/expr.js';
import { HostValues } from '../../ir/flat/host-values.js';
import { walk, type Program } from '../../ir/nodes.js';
import type { TextureType } from '../../ir/types.js';
import type { Shader, Storage } from './glsl/shader.js';
import { chunking, general, lanes, limits, MissingPart, scattering, tiles } from './parts.js';
import { placementLeaves } from './passes/gather.js';
import type { Passes } from './plan/passes.js';
import type { Job, PhaseJob } from './plan/jobs.js';
import type { Variant } from './variant.js';

const MAX_PHASES = 64;
/** An invocation of this many operations takes a GPU about as long as a pass does. */
const LONG_INVOCATION = 2 ** 14;
/** A rehearsal runs its workgroups along each axis that has more than one invocation, over ample resources. */
const REHEARSAL = { jobs: 64, words: 2 ** 20, texels: 1024, uniformWord: 256 };

export function nameOf({ global }: Memory): string {
  return `'${global!.name}'`;
}

/** What one dispatch did. */
export class Journal {
  readonly phases = new Map<Passes, PhaseJob>();
  readonly polled = new Set<Span | undefined>();
  chunks = 0;

  constructor(
    readonly variant: Variant,
    private readonly preface: readonly string[] = [],
  ) {}

  readonly observe = (job: Job): void => {
    if (job.job === 'chunk') this.chunks++;
    if (job.job === 'poll') this.polled.add(job.loop.span);
    if (job.job === 'phase' && this.phases.size < MAX_PHASES) this.phases.set(job.passes, job);
  };

  /** Whether it only wrote own elements, in short invocations. Nothing does that more cheaply than a GPU. */
  get isPlain(): boolean {
    const isLight = ({ passes, operations }: PhaseJob): boolean =>
      !passes.records.length && operations < LONG_INVOCATION;
    return !this.variant.planner.course.loops.length && [...this.phases.values()].every(isLight);
  }

  explain(): Explanation {
    const codeOf = (shader: Shader): string => (shader.specialised ?? shader).fragment;
    const jobs = [...this.phases.values()];
    const passes = jobs.flatMap(({ passes: { records, gathers, scatters }, atomics }, phase) =>
      [
        ...records.map(({ shader }) => ({ name: 'record', code: codeOf(shader) })),
        ...gathers.map(({ shader, memory }) => ({ name: `own elements of ${nameOf(memory)}`, code: codeOf(shader) })),
        ...scatters.map(({ shader, memory }) => ({ name: `scatter to ${nameOf(memory)}`, code: shader.vertex })),
        ...atomics.map(({ operation, memory }) => ({ name: `atomic${operation} on ${nameOf(memory)}` })),
      ].map((pass) => (jobs.length > 1 ? { ...pass, name: `phase ${phase + 1}: ${pass.name}` } : pass)),
    );
    const notes = [
      ...this.preface,
      ...[tiles, general, scattering, limits, chunking, lanes].flatMap((part) => part.loaded?.notesOn(this) ?? []),
    ];
    return { passes, notes: [...new Set(notes)] };
  }
}

/** A kernel that cannot tell its workgroups apart is seldom run as more than one. */
function typicalGroups({ entry }: Program): number {
  let groups = 1;
  walk(entry.body, ({ args }) => {
    if (args.some((arg) => arg.op === 'input' && !arg.name.startsWith('local'))) groups = 2;
  });
  return groups;
}

/** Plans a made-up dispatch, for a kernel that has not run yet. */
export function rehearse(variant: Variant): Journal {
  const { planner, inUniforms, allFloats } = variant;
  const { floatTargets } = planner.settings.abilities;
  const { graph, memories, workgroupSize } = planner.kernel;
  const host = new HostValues(({ size }) => new Uint32Array(size).fill(REHEARSAL.uniformWord));
  for (const memory of memories) {
    memory.extent.forEach((leaf) => host.set(leaf, memory.space === 'texture' ? REHEARSAL.texels : REHEARSAL.words));
    placementLeaves(graph, memory).forEach((leaf, i) => host.set(leaf, i >> 1));
  }
  const storageOf = (memory: Memory): Storage => {
    const { storage, kind } = memory.global!.type as TextureType;
    if (memory.space === 'texture')
      return storage?.format ?? ({ f32: 'rgba8unorm', i32: 'rgba32sint', u32: 'rgba32uint' } as const)[kind];
    return inUniforms.has(memory)
      ? 'uniforms'
      : floatTargets && allFloats.has(memory) && memory.space !== 'workgroup'
        ? 'floats'
        : 'bits';
  };
  const groups = typicalGroups(planner.settings.program);
  const [x, y, z] = workgroupSize.map((size, axis) => (size > 1 || !axis ? groups * size : 1));
  const journal = new Journal(variant, [
    'The passes depend on sizes and uniforms. Until the kernel has run, these are for a typical dispatch.',
  ]);
  let count = 0;
  for (const job of planner.plan({ threads: [x, y, z], host, storageOf, isRehearsal: true })) {
    if (job.job === 'fetch') throw new MissingPart(job.part);
    journal.observe(job);
    if (++count >= REHEARSAL.jobs) break;
  }
  return journal;
}
