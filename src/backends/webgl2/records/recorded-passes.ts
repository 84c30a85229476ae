// Chooses the passes of a phase that makes records, or reads those of earlier ones.
import { DEVICE, type Expr } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { scattering } from '../parts.js';
import { outputsOf, placementLeaves } from '../passes/gather.js';
import { NO_ADDRESS, type PassContext, type Recorded } from '../passes/invocation.js';
import { gatherPass, isHeavy, type Channel, type Choices, type Gathered, type Passes } from '../plan/passes.js';
import type { Write } from '../plan/phase.js';
import { recordShader, type RecordTexel } from './record.js';
import { scratchMemory } from './scratch-memory.js';

/** The index in its sheet of the word that a write to a buffer starts at. */
function wordOf(graph: Graph, { memory, address }: Write): Expr {
  return graph.apply('+', address[0], graph.with('*', placementLeaves(graph, memory)[0], 4));
}

/** Lays out the words that record passes keep. */
export class Records {
  readonly texels: RecordTexel[] = [];
  private readonly places = new Map<Expr, Channel>();

  constructor(
    private readonly graph: Graph,
    private readonly firstSheet: number,
  ) {}

  /** Gives the texel's sheet. */
  addTexel(words: readonly Expr[], addressed?: boolean): number {
    return this.firstSheet + this.texels.push({ words: [...words], addressed }) - 1;
  }

  /** A texel with the write's place in its sheet, and then up to three values. */
  addWrite(write: Write, values = write.values, place = wordOf(this.graph, write)): number {
    return this.addTexel([this.graph.choose(write.valid, place, this.graph.u32(NO_ADDRESS)), ...values], true);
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

function recordedAt(place: Channel | undefined): Recorded | undefined {
  return place && { memory: scratchMemory('scratch', place.sheet), channel: place.channel };
}

/** `repeats` says that the gathers, left to themselves, would run heavy code too often. */
export function planRecorded(
  context: PassContext,
  { maxAttachments, inputSheets, inputs, tickets, owners }: Choices,
  gathered: readonly Gathered[],
  repeats: boolean,
): Passes {
  const { phase } = context;
  const records = new Records(context.kernel.graph, inputSheets);
  const updates = phase.updates.map((update) => records.addWrite(update));
  const scatters = [...phase.stores].flatMap(([memory, { writes }]) =>
    (owners.has(memory) ? [] : writes).map((write) => scattering.code.planScatter(context, records, write)),
  );
  const saved = new Map([...phase.saved].map(([capture, value]) => [capture, records.addWord(value)]));
  const exhausted = phase.exhausted && records.addWord(phase.exhausted);

  // A gather that is staged reads the results of its heavy code from the records.
  const heavy = gathered.filter((gather) => gather.isHeavy);
  const words = records.texels.flatMap((texel) => texel.words);
  const staged = heavy.length && (repeats || isHeavy(phase, words)) ? heavy : [];
  const state = new Map([...inputs].map(([leaf, place]) => [leaf, recordedAt(place)]));
  const withStaged = new Map(state);
  for (const output of staged.flatMap(({ writes }) => outputsOf(writes))) {
    if (output.source === DEVICE && !inputs.has(output)) withStaged.set(output, recordedAt(records.addWord(output)));
  }

  const recordPasses: Passes['records'][number][] = [];
  for (let first = 0; first < records.texels.length; first += maxAttachments) {
    const texels = records.texels.slice(first, first + maxAttachments);
    recordPasses.push({
      shader: recordShader(context, state, texels),
      sheets: texels.map((_, i) => inputSheets + first + i),
    });
  }
  const ranks = new Map(tickets.map((leaf) => [leaf, scratchMemory('ranks', inputs.get(leaf)!.sheet)]));
  const gathers = gathered.map((gather) =>
    gatherPass(context, {
      ...gather,
      ranks,
      ...(staged.includes(gather) ? { recorded: withStaged, isHeavy: false } : { recorded: state }),
    }),
  );
  const sheetCount = inputSheets + records.texels.length;
  return { records: recordPasses, gathers, scatters, updates, saved, exhausted, sheetCount };
}
