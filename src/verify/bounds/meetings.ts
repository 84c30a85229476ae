import type { AtomicOperation } from '../../ir/nodes.js';
import type { Invocations } from '../invocations.js';

/** Who has used a word in no fixed order: one invocation, several of one workgroup, or several workgroups. */
const ALONE = 0;
const WORKGROUP = 1;
const DISPATCH = 2;

/** Which atomics have met at the words of one variable. */
export class Meetings {
  siteCount = 0;
  /** Sets of sites, as masks: those whose results are used, those that met a rival, and those of each family. */
  used = 0;
  contended = 0;
  readonly families = new Map<AtomicOperation, number>();
  /**
   * For each word: the last invocation there and how many barriers it had passed, the sites that have come since a
   * barrier and in all, and who made them.
   */
  private words?: { last: Int32Array; epochs: Int32Array; recent: Uint16Array; ever: Uint16Array; crowds: Uint8Array };
  /** What was last stored at each word. */
  stored?: Int32Array;

  constructor(
    private readonly invocations: Invocations,
    private readonly epochs: Int32Array,
  ) {}

  /** The sites that change a word, but for those of one family. */
  changersBut(family?: AtomicOperation): number {
    let sites = 0;
    for (const [other, members] of this.families) if (other !== 'Load' && other !== family) sites |= members;
    return sites;
  }

  /**
   * The sites that should be a barrier apart from one of this family: a load or a store seldom means to fall among
   * other invocations' updates, unless it belongs to a compare-exchange loop.
   */
  strangersTo(family: AtomicOperation): number {
    const { families } = this;
    if (families.has('CompareExchangeWeak')) return 0;
    if (family === 'Load') return this.changersBut();
    const loads = families.get('Load') ?? 0;
    return loads | (family === 'Store' ? this.changersBut('Store') : (families.get('Store') ?? 0));
  }

  clear(): void {
    this.words?.last.fill(0);
  }

  /** Notes that a lane comes to a word, and gives its rivals: the sites of earlier atomics there that a device may run after it. */
  arrive(at: number, lane: number, site: number, wordCount: number): number {
    const { first, groupStarts, groupSize } = this.invocations;
    const { last, epochs, recent, ever, crowds } = (this.words ??= {
      last: new Int32Array(wordCount),
      epochs: new Int32Array(wordCount),
      recent: new Uint16Array(wordCount),
      ever: new Uint16Array(wordCount),
      crowds: new Uint8Array(wordCount),
    });
    if (last[at] === 0) ever[at] = recent[at] = crowds[at] = ALONE;
    else if (crowds[at] === DISPATCH || (last[at] - first - groupStarts[lane]) >>> 0 >= groupSize)
      crowds[at] = DISPATCH;
    else if (epochs[at] !== this.epochs[lane]) recent[at] = crowds[at] = ALONE;
    else if (last[at] !== first + lane) crowds[at] = WORKGROUP;
    const rivals = crowds[at] === DISPATCH ? ever[at] : crowds[at] === WORKGROUP ? recent[at] : 0;
    last[at] = first + lane;
    epochs[at] = this.epochs[lane];
    recent[at] |= site;
    ever[at] |= site;
    return rivals;
  }
}
