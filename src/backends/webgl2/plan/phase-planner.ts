// Decides, from one chunk's sizes and uniforms, which passes carry out a phase.
import { times, U32_MAX, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { Recording } from '../../../ir/flat/host-values.js';
import { makeDomain, type Domain } from '../../../ir/flat/ranges.js';
import type { Storage } from '../glsl/shader.js';
import { limits } from '../parts.js';
import { outputsOf } from '../passes/gather.js';
import { volumeOf } from './chunk.js';
import { longestRun, type Planning, type Run } from './context.js';
import { CostModel, zeroingOf, type Cost } from './costs.js';
import type { PhaseJob, Scratch } from './jobs.js';
import { findOwners, type Ownership } from './owners.js';
import { planPasses, type Choices, type Passes } from './passes.js';
import type { Phase } from './phase.js';
import { isRanks } from './scratch.js';

/** A gather may cover this many texels for each point that it saves, and this many in any case. */
const TEXELS_PER_POINT = 64;
const FREE_TEXELS = 2 ** 14;
/** A gather may run a phase this many times in one fragment. */
const MOST_RUNS = 32;
const MAX_CACHED = 256;

/** What earlier phases have left for this one. */
export interface Inheritance extends Pick<Choices, 'inputs' | 'tickets'> {
  /** The scratch that holds the inputs. */
  readonly sheets: readonly Scratch[];
  /** Those that the host has kept. */
  readonly values: readonly number[];
}

const NOTHING: Inheritance = { inputs: new Map(), tickets: [], sheets: [], values: [] };

/** What the analyses of a phase find out from a chunk's sizes and uniforms. */
interface Findings extends Cost {
  readonly ownerships: Map<Memory, Ownership>;
}

export function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  if (!cache.has(key)) {
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(key, make());
  }
  return cache.get(key)!;
}

/** An append's results are unknowns beside the ids, since they too tell invocations apart. */
export function domainOf({ kernel }: Planning, { axes, host }: Run, tickets: readonly Expr[] = []): Domain {
  const anyValue = (leaf: Expr): [Expr, Interval] => [
    leaf,
    leaf.kind === 'i32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, U32_MAX],
  ];
  return makeDomain(kernel.graph, new Map([...axes, ...tickets.map(anyValue)]), (expr) => host.find(expr));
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
  const channels = [...inputs.values()].map((input) => input && [input.sheet, input.channel]);
  return JSON.stringify([channels, tickets.length, recipes, runOnce]);
}

export class PhasePlanner<Planned extends Phase = Phase> {
  private readonly costs: CostModel;
  private readonly findings = new Map<string, Recording<Findings>>();
  private readonly variants = new Map<string, Passes>();

  constructor(
    private readonly planning: Planning,
    readonly phase: Planned,
  ) {
    const writes = [...phase.updates, ...[...phase.stores.values()].flatMap((stores) => stores.writes)];
    this.costs = new CostModel(planning.kernel.graph, phase.body, [...phase.saved.values(), ...outputsOf(writes)]);
  }

  /** The job has no atomics, and retains nothing. */
  plan(run: Run, inherited = NOTHING): PhaseJob {
    const { planning, phase, costs } = this;
    const { abilities, loopBudget } = planning.settings;
    const { inputs, tickets, sheets } = inherited;
    const { iterations, operations, ownerships } = this.analyse(run, inherited);
    const limited =
      iterations > longestRun(abilities, loopBudget) &&
      limits.code.setAllowance(planning, phase, run.host, iterations, costs.allLoops.length);
    const zeroing = zeroingOf(phase.freshArrays);
    const passes = this.passesOf(run, limited, {
      maxAttachments: abilities.maxAttachments,
      inputSheets: sheets.length,
      inputs,
      tickets,
      owners: new Map([...ownerships].map(([memory, { owners }]) => [memory, owners])),
      runOnce: (iterations + zeroing) * MOST_RUNS > longestRun(abilities),
    });
    return {
      job: 'phase',
      passes,
      sheets: times(passes.sheetCount, (i) => sheets[i] ?? {}),
      ownerships,
      atomics: [],
      operations: operations + zeroing,
      bounded: iterations < Infinity,
    };
  }

  /** The analyses cost more than all else in a dispatch, and the next one is likely to have the same answers. */
  private analyse(run: Run, { values, tickets }: Inheritance): Findings {
    const { costs, findings } = this;
    const { host, axes } = run;
    const key = [run.isRehearsal, ...axes.values(), values, tickets.map(({ id }) => id)].join(' ');
    const last = findings.get(key);
    if (last && host.replay(last)) return last.result;
    findings.delete(key);
    const find = (): Findings => ({ ...costs.cost(axes, host), ownerships: this.findOwnerships(run, tickets) });
    return cached(findings, key, () => host.record(find)).result;
  }

  private passesOf(run: Run, limited: boolean, choices: Choices): Passes {
    const { kernel, geometry, settings } = this.planning;
    const row = run.chunk.size[1] * run.chunk.size[2] === 1;
    return cached(this.variants, [row, limited, kernel.memories.map(run.storageOf), keyOf(choices)].join(), () => {
      // Shaders keep this function, so it must not hold on to the dispatch.
      const storages = new Map(kernel.memories.map((memory) => [memory, run.storageOf(memory)]));
      const storageOf = (memory: Memory): Storage => storages.get(memory) ?? (isRanks(memory) ? 'ranks' : 'bits');
      const phase = limited ? limits.code.withAllowance(kernel.graph, this.phase) : this.phase;
      return planPasses({ kernel, geometry, phase, row, abilities: settings.abilities, storageOf }, choices);
    });
  }

  private findOwnerships(run: Run, tickets: readonly Expr[]): Map<Memory, Ownership> {
    const { planning } = this;
    const { kernel, geometry, settings } = planning;
    const ownerships = new Map<Memory, Ownership>();
    for (const [memory, { writes, occurrences }] of settings.shortcuts ? this.phase.stores : []) {
      const ownership = findOwners(domainOf(planning, run, tickets), kernel.ids.global, run.host, occurrences);
      if (!ownership) continue;
      const covered = ownership.bounds.reduce(
        (product, [low, high]) => product * (high - low + 1),
        memory.space === 'texture' ? 1 : 1 / 4,
      );
      const points = volumeOf(run.chunk.size) * geometry.groupSize * writes.length;
      // An append may land anywhere in its list, whose length a rehearsal makes up.
      const isGuess = run.isRehearsal && tickets.length;
      const sparse = !isGuess && ownership.owners.length && covered > TEXELS_PER_POINT * points + FREE_TEXELS;
      if (!sparse || !settings.abilities.points) ownerships.set(memory, ownership);
    }
    return ownerships;
  }
}
