// Chooses the passes that carry out a phase.
import { DEVICE, reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { prune } from '../../../ir/flat/prune.js';
import { statementsIn, usesIn } from '../../../ir/flat/statements.js';
import type { Scatter } from '../general/scatter.js';
import type { Shader } from '../glsl/shader.js';
import { general } from '../parts.js';
import { gatherShader, outputsOf } from '../passes/gather.js';
import type { PassContext, Recorded } from '../passes/invocation.js';
import { recordShader, type RecordTexel } from '../passes/record.js';
import type { Owner } from './owners.js';
import type { Phase } from './phase.js';
import { scratchMemory } from './scratch.js';

/** Code with a loop, or more operations than this, is worth recording to avoid running it twice. */
export const HEAVY_OPERATIONS = 400;

/** A channel of one of the sheets that a phase reads or makes. Those that it reads are numbered first. */
export interface Channel {
  readonly sheet: number;
  readonly channel: number;
}

/** What decides a phase's shaders, beyond the context. */
export interface Choices {
  readonly maxAttachments: number;
  readonly inputSheets: number;
  /** By the leaves of the phase's inputs. */
  readonly inputs: ReadonlyMap<Expr, Channel | undefined>;
  /** The inputs that are the results of an append. */
  readonly tickets: readonly Expr[];
  /** Stores to other memories are scattered. */
  readonly owners: ReadonlyMap<Memory, readonly Owner[]>;
  /** Whether a fragment must run the phase's loops no more than once. */
  readonly runOnce: boolean;
}

/** They run in the order of the fields. Records and gathers see memory as it was before the phase. */
export interface Passes {
  readonly records: readonly { readonly shader: Shader; readonly sheets: readonly number[] }[];
  readonly gathers: readonly {
    readonly shader: Shader;
    readonly memory: Memory;
    readonly runs: number;
    readonly heavy: boolean;
  }[];
  readonly scatters: readonly Scatter[];
  /** The sheet of records for each of the phase's updates. */
  readonly updates: readonly number[];
  readonly saved: ReadonlyMap<Expr, Channel>;
  /** Where the records say that the phase's loops were stopped. */
  readonly exhausted?: Channel;
  readonly sheetCount: number;
}

/** `copies` is how many times a shader would hold the code. */
function isHeavy({ body }: Phase, outputs: readonly Expr[], copies = 1): boolean {
  const needed = prune(body, outputs);
  return (
    statementsIn(needed).some(({ op }) => op === 'loop') ||
    reachable([...usesIn(needed), ...outputs]).length * copies > HEAVY_OPERATIONS
  );
}

/** Lays out the words that record passes keep. */
export class Records {
  readonly texels: RecordTexel[] = [];
  readonly places = new Map<Expr, Channel>();

  constructor(private readonly firstSheet: number) {}

  addTexel(words: Expr[], addressed = false): number {
    return this.firstSheet + this.texels.push({ words, addressed }) - 1;
  }

  addWord(word: Expr): Channel {
    if (!this.places.has(word)) {
      let index = this.texels.findIndex(({ words }) => words.length < 4);
      if (index < 0) index = this.addTexel([]) - this.firstSheet;
      this.places.set(word, { sheet: this.firstSheet + index, channel: this.texels[index].words.push(word) - 1 });
    }
    return this.places.get(word)!;
  }
}

export function planPasses(
  context: PassContext,
  { maxAttachments, inputSheets, inputs, tickets, owners, runOnce }: Choices,
): Passes {
  const { phase } = context;
  const records = new Records(inputSheets);
  const updates = phase.updates.map((update) => general.code.recordUpdate(context, records, update));
  const scatters = [...phase.stores].flatMap(([memory, { writes }]) =>
    (owners.has(memory) ? [] : writes).map((write) => general.code.planScatter(context, records, write)),
  );
  const saved = new Map([...phase.saved].map(([capture, value]) => [capture, records.addWord(value)]));
  const exhausted = phase.exhausted && records.addWord(phase.exhausted);

  // Where heavy code would run more than once for an invocation, it is recorded once and the gathers read that.
  const gathered = [...owners]
    .filter(([, list]) => list.length)
    .map(([memory, list]) => ({ memory, owners: list, writes: phase.stores.get(memory)!.writes }));
  const heavy = gathered.filter(({ writes, owners: { length } }) =>
    isHeavy(phase, outputsOf(writes), Math.ceil(length / 2)),
  );
  const runs = heavy.flatMap((gather) => gather.owners).reduce((sum, { repeats }) => sum + repeats, 0);
  const recordsAreHeavy = (): boolean =>
    isHeavy(
      phase,
      records.texels.flatMap(({ words }) => words),
    );
  const staged = runOnce || runs > 1 || (runs && recordsAreHeavy()) ? heavy : [];
  const stagedOutputs = staged
    .flatMap(({ writes }) => outputsOf(writes))
    .filter((output) => output.source === DEVICE && !inputs.has(output));
  for (const output of stagedOutputs) records.addWord(output);

  const recordedAt = (place: Channel | undefined): Recorded | undefined =>
    place && { memory: scratchMemory('scratch', place.sheet), channel: place.channel };
  const state = new Map([...inputs].map(([leaf, place]) => [leaf, recordedAt(place)]));
  const withStaged = new Map([
    ...state,
    ...stagedOutputs.map((output) => [output, recordedAt(records.places.get(output))] as const),
  ]);
  const ranks = new Map(tickets.map((leaf) => [leaf, scratchMemory('ranks', inputs.get(leaf)!.sheet)]));

  const recordPasses: Passes['records'][number][] = [];
  for (let first = 0; first < records.texels.length; first += maxAttachments) {
    const texels = records.texels.slice(first, first + maxAttachments);
    recordPasses.push({
      shader: recordShader(context, state, texels),
      sheets: texels.map((_, i) => inputSheets + first + i),
    });
  }
  const gathers = gathered.map((gather) => ({
    shader: gatherShader(context, { ...gather, ranks, recorded: staged.includes(gather) ? withStaged : state }),
    memory: gather.memory,
    runs: gather.owners.reduce((sum, { probes }) => sum + probes, 0),
    heavy: heavy.includes(gather) && !staged.includes(gather),
  }));
  return {
    records: recordPasses,
    gathers,
    scatters,
    updates,
    saved,
    exhausted,
    sheetCount: inputSheets + records.texels.length,
  };
}
