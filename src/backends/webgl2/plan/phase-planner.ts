// Decides, from one chunk's sizes and uniforms, which passes carry out each of its phases.
import { times, U32_MAX, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { HostValues, Recording } from '../../../ir/flat/host-values.js';
import { CostModel, type Cost } from '../../../ir/flat/loop-costs.js';
import { makeDomain, type Domain } from '../../../ir/flat/ranges.js';
import type { FlatKernel } from '../../../ir/flat/statements.js';
import type { Triple } from '../../../ir/nodes.js';
import { isAppend } from '../atomics/job.js';
import type { Abilities } from '../device/gpu.js';
import type { Storage } from '../glsl/shader.js';
import { outputsOf, placementLeaves } from '../passes/gather.js';
import { groupStride, volumeOf, type Chunk, type ChunkGeometry } from './chunk.js';
import type { AtomicPlan, PhaseJob, Scratch, ScratchChannel } from './jobs.js';
import { allowanceLeaf, withAllowance, type LoopPolicy } from './loop-policy.js';
import { isLive, type Outline } from './outline.js';
import { analyse, boundsOf, findOwners, type Ownership } from './owners.js';
import { planPasses, type Channel, type Choices, type Passes } from './passes.js';
import { buildPhase, type Phase } from './phase.js';
import { isRanks } from './scratch.js';
import type { Trace } from './trace.js';

/** A gather may cover this many texels for each point that it saves, and this many in any case. */
const TEXELS_PER_POINT = 64;
const FREE_TEXELS = 2 ** 14;
const MAX_CACHED = 256;

export interface Settings {
  readonly abilities: Abilities;
  readonly shortcuts: boolean;
  readonly loops: LoopPolicy;
  /** Whether long loops run in strips. */
  readonly stripped: boolean;
}

export interface Dispatch {
  readonly threads: Triple;
  /** Has the extent and placement of every binding. */
  readonly host: HostValues;
  readonly storageOf: (memory: Memory) => Storage;
}

/** One chunk's progress. */
export interface Run extends Dispatch {
  readonly chunk: Chunk;
  readonly axes: Map<Expr, Interval>;
  /** Where each live capture is. */
  readonly state: Map<Expr, ScratchChannel>;
}

/** What the analyses of a phase find out from a chunk's sizes and uniforms. */
interface Findings extends Cost {
  readonly ownerships: Map<Memory, Ownership>;
}

interface KnownPhase {
  readonly phase: Phase;
  readonly costs: CostModel;
  readonly findings: Map<string, Recording<Findings>>;
  readonly variants: Map<string, Passes>;
}

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  if (!cache.has(key)) {
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(key, make());
  }
  return cache.get(key)!;
}

/** Equal for choices that give the same shaders. */
function keyOf({ inputs, tickets, owners, runOnce }: Choices): string {
  const recipes = [...owners].map(([{ name }, list]) => [
    name,
    list.map(({ identity, plausible, probes, spacing, repeats, sites }) => [
      [plausible, ...[...identity].flat()].map(({ id }) => id),
      probes,
      spacing,
      repeats > 1,
      sites,
    ]),
  ]);
  return JSON.stringify([[...inputs.values()], tickets.length, recipes, runOnce]);
}

export class PhasePlanner {
  private readonly phases = new Map<string, KnownPhase>();

  constructor(
    private readonly kernel: FlatKernel,
    private readonly outline: Outline,
    private readonly geometry: ChunkGeometry,
    private readonly settings: Settings,
  ) {}

  /** An append's results are unknowns beside the ids, since they too tell invocations apart. */
  domainOf({ axes, host }: Run, tickets: readonly Expr[] = []): Domain {
    const anyValue = (leaf: Expr): [Expr, Interval] => [
      leaf,
      leaf.kind === 'i32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, U32_MAX],
    ];
    return makeDomain(this.kernel.graph, new Map([...axes, ...tickets.map(anyValue)]), (expr) => host.find(expr));
  }

  plan(run: Run, trace: Trace): PhaseJob {
    const { abilities, loops, stripped } = this.settings;
    const { host, state } = run;
    const known = this.phaseOf(trace);
    const { phase, costs } = known;
    phase.slots.forEach((leaf, i) => host.set(leaf, trace.values[i]));

    const sheets: Scratch[] = [];
    const inputs = new Map<Expr, Channel | undefined>();
    const tickets: Expr[] = [];
    for (const [capture, leaf] of phase.inputs) {
      const place = state.get(capture);
      if (place && !sheets.includes(place.scratch)) sheets.push(place.scratch);
      inputs.set(leaf, place && { sheet: sheets.indexOf(place.scratch), channel: place.channel });
      if (place?.scratch.isTicket) tickets.push(leaf);
    }
    const { iterations, operations, ownerships } = this.analyse(run, known, trace, tickets);
    const allowance = loops.allowance(iterations, costs.loopCount, stripped);
    host.set(allowanceLeaf(this.kernel.graph), allowance ?? 0);
    const passes = this.passesOf(run, known, allowance !== undefined, {
      maxAttachments: abilities.maxAttachments,
      inputSheets: sheets.length,
      inputs,
      tickets,
      owners: new Map([...ownerships].map(([memory, { owners }]) => [memory, owners])),
      runOnce: loops.mustRunOnce(iterations + phase.freshArrays.reduce((sum, { size }) => sum + size, 0)),
    });

    sheets.push(...times(passes.sheetCount - sheets.length, () => ({})));
    for (const [capture, { sheet, channel }] of passes.saved) state.set(capture, { scratch: sheets[sheet], channel });
    const atomics = phase.updates.map((update) => this.planAtomic(run, update));
    for (const capture of state.keys()) if (!isLive(this.outline, capture, trace.next)) state.delete(capture);
    const bounds = new Map([...ownerships].map(([memory, ownership]) => [memory, ownership.bounds]));
    const retained = new Set([...state.values()].map(({ scratch }) => scratch));
    return { job: 'phase', passes, sheets, bounds, atomics, operations, bounded: iterations < Infinity, retained };
  }

  private phaseOf(trace: Trace): KnownPhase {
    const { graph } = this.kernel;
    const visits = trace.visits.map(({ piece, slots }) => `${piece.index}:${slots.join()}`);
    return cached(this.phases, `${visits.join(' ')}>${trace.next}`, () => {
      const phase = buildPhase(graph, this.outline, this.geometry, trace);
      const writes = [...phase.updates, ...[...phase.stores.values()].flatMap((stores) => stores.writes)];
      return {
        phase,
        costs: new CostModel(graph, phase.body, [...phase.saved.values(), ...outputsOf(writes)]),
        findings: new Map(),
        variants: new Map(),
      };
    });
  }

  /** The analyses cost more than all else in a dispatch, and the next one is likely to have the same answers. */
  private analyse(run: Run, { phase, costs, findings }: KnownPhase, trace: Trace, tickets: readonly Expr[]): Findings {
    const { host, axes } = run;
    const key = [...axes.values(), trace.values, tickets.map(({ id }) => id)].join(' ');
    const last = findings.get(key);
    if (last && host.replay(last)) return last.result;
    findings.delete(key);
    const find = (): Findings => ({ ...costs.cost(axes, host), ownerships: this.findOwnerships(run, phase, tickets) });
    return cached(findings, key, () => host.record(find)).result;
  }

  private passesOf(run: Run, { phase, variants }: KnownPhase, limited: boolean, choices: Choices): Passes {
    const { kernel, geometry, settings } = this;
    const row = run.chunk.size[1] * run.chunk.size[2] === 1;
    return cached(variants, [row, limited, kernel.memories.map(run.storageOf), keyOf(choices)].join(), () => {
      // Shaders keep this function, so it must not hold on to the dispatch.
      const storages = new Map(kernel.memories.map((memory) => [memory, run.storageOf(memory)]));
      const storageOf = (memory: Memory): Storage => storages.get(memory) ?? (isRanks(memory) ? 'ranks' : 'bits');
      const { textureUnits } = settings.abilities;
      return planPasses(
        { kernel, geometry, phase: limited ? withAllowance(kernel.graph, phase) : phase, row, textureUnits, storageOf },
        choices,
      );
    });
  }

  private findOwnerships(run: Run, phase: Phase, tickets: readonly Expr[]): Map<Memory, Ownership> {
    const { shortcuts, abilities } = this.settings;
    const ownerships = new Map<Memory, Ownership>();
    for (const [memory, { writes, occurrences }] of shortcuts ? phase.stores : []) {
      const ownership = findOwners(this.domainOf(run, tickets), this.kernel.ids.global, run.host, occurrences);
      if (!ownership) continue;
      const covered = ownership.bounds.reduce(
        (product, [low, high]) => product * (high - low + 1),
        memory.space === 'texture' ? 1 : 1 / 4,
      );
      const points = volumeOf(run.chunk.size) * this.geometry.groupSize * writes.length;
      const sparse = ownership.owners.length && covered > TEXELS_PER_POINT * points + FREE_TEXELS;
      if (!sparse || !abilities.points) ownerships.set(memory, ownership);
    }
    return ownerships;
  }

  private planAtomic(run: Run, { memory, values, statement, occurrence }: Phase['updates'][number]): AtomicPlan {
    const { host, chunk, state } = run;
    const { groupSize } = this.geometry;
    const groups = volumeOf(chunk.size);
    const shared = memory.space === 'workgroup';
    const last = (shared ? groups * groupStride(memory) : host.get(memory.extent[0])) - 1;
    const family = shared && groups > 1 ? undefined : analyse(this.domainOf(run), { ...occurrence, size: 1 });
    const [low, high] = family ? boundsOf(family)[0] : [0, last];
    const job = {
      operation: statement.operation,
      signed: values[0].kind === 'i32',
      count: groups * groupSize,
      firstWord: low + 4 * host.get(placementLeaves(this.kernel.graph, memory)[0]),
      wordCount: Math.max(Math.min(high, last) - low + 1, 0),
      wantsResults: statement.results.length > 0,
      constantOperand: values[0].kind === 'f32' ? undefined : host.find(values[0]),
      ...(shared && groups > 1 && { groupSize, groupWords: groupStride(memory) }),
      shortcuts: this.settings.shortcuts,
    };
    const results = job.wantsResults ? { isTicket: isAppend(job) } : undefined;
    if (results) state.set(statement.results[0], { scratch: results, channel: 0 });
    return { ...job, memory, results };
  }
}
