// Atomics on one word may take effect in any order, unless one invocation makes them or a barrier lies between them.
// What an atomic gives back then depends on that order, and so does the word itself unless the operations commute.
import type { Listener, MemoryAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import {
  walkProgram,
  type Atomic,
  type AtomicOperation,
  type Global,
  type Program,
  type Value,
} from '../../ir/nodes.js';
import { wordsPerAddress } from '../addresses.js';
import type { HazardLog } from '../hazards/log.js';
import { describeInvocation, spaceOf, type Invocations } from '../invocations.js';
import type { Branches } from './branches.js';
import { Meetings } from './meetings.js';
import { bounded, BY_ORDER, doubtOf, UNKNOWN } from './register.js';
import type { Shadow, Shadows } from './shadow.js';

/** A site is one atomic call in the code. A set of sites is a mask of this many bits. More sites share bits, which loses only precision. */
const SITE_BITS = 16;
export const ALL_SITES = 2 ** SITE_BITS - 1;

/** Operations of one family commute. The exceptions are compare-exchanges, and stores of different values. */
function familyOf(operation: AtomicOperation): AtomicOperation {
  return operation === 'Sub' ? 'Add' : operation === 'Exchange' ? 'Store' : operation;
}

/**
 * For each variable, the sites whose results depend on the order. A site is found to be one only when a later invocation
 * comes to the same word, which is too late for its earlier results. So a replay that adds to this must be run again.
 */
export type Contention = Map<Global, number>;

/** The atomics whose results a program uses. */
export function findUsedAtomics(program: Program): Set<Value> {
  const used = new Set<Value>();
  walkProgram(program, ({ args }) => args.forEach((arg) => arg.op === 'atomic' && used.add(arg)));
  return used;
}

export class Atomics implements Listener {
  private readonly meetings = new Map<Global, Meetings>();

  constructor(
    private readonly machine: Machine,
    private readonly invocations: Invocations,
    private readonly shadows: Shadows,
    private readonly branches: Branches,
    private readonly log: HazardLog,
    private readonly used: ReadonlySet<Value>,
    private readonly known: Contention,
  ) {}

  /** Adds what the replay found to what was known, and says whether that changes any result. */
  learn(): boolean {
    let learnt = false;
    for (const [global, { used, contended }] of this.meetings) {
      const strayed = global.slot && this.shadows.of(global)!.atomicStrays.count > 0;
      const [before, found] = [this.known.get(global) ?? 0, used & (strayed ? ALL_SITES : contended)];
      learnt ||= (found & ~before) !== 0;
      this.known.set(global, before | found);
    }
    return learnt;
  }

  batch(): void {
    for (const [global, meetings] of this.meetings) if (!global.slot) meetings.clear();
  }

  memory(access: MemoryAccess): void {
    const { node, global, address, operands } = access;
    if (node.op !== 'atomic') return;
    const { invocations } = this;
    const meetings = this.meetings.get(global) ?? new Meetings(invocations, invocations.epochs[spaceOf(global)]);
    this.meetings.set(global, meetings);
    const site = 1 << (meetings.siteCount++ % SITE_BITS);
    const family = familyOf(node.operation);
    meetings.families.set(family, site | (meetings.families.get(family) ?? 0));
    if (this.used.has(node)) meetings.used |= site;
    const shadow = this.shadows.of(global)!;
    this.machine.emitEffect([], [address, ...operands], (start, end) =>
      this.run(access, meetings, site, shadow, start, end),
    );
  }

  private run(
    access: MemoryAccess,
    meetings: Meetings,
    site: number,
    shadow: Shadow,
    start: number,
    end: number,
  ): void {
    const { branches, invocations } = this;
    const family = familyOf((access.node as Atomic).operation);
    const [at, ...operands] = [access.address, ...access.operands].map(bounded);
    const changers = meetings.changersBut();
    const clashers =
      family === 'Load' ? 0 : meetings.changersBut(family === 'CompareExchangeWeak' ? undefined : family);
    const mayClash = meetings.used !== 0 || clashers !== 0 || meetings.families.size > 1 || family === 'Store';
    const isExact = at.exact && !branches.doubters && operands.every(({ exact }) => exact);
    if (!mayClash && isExact) return;

    const results = meetings.used & site ? access.results.map((result) => bounded(result).overwrite()) : [];
    const given = (this.known.get(access.global) ?? 0) & site ? BY_ORDER : 0;
    const [addresses, places, values] = [at.bits, at.bounds, (operands[0] ?? at).bits];
    const [firstBounds, secondBounds] = operands.map(({ bounds }) => bounds) as (Float32Array | undefined)[];
    const strays = shadow.atomicStrays;
    const strangers = access.global.slot ? 0 : meetings.strangersTo(family);
    const [offset] = access.offsets;
    const length = access.words().length / wordsPerAddress(access.global);
    for (let lane = start; lane < end; lane++) {
      const word = addresses[lane] < 0 ? -1 : addresses[lane] + offset;
      const old = word >= 0 && shadow.bounds ? shadow.bounds[word] : 0;
      const operand = (firstBounds ? firstBounds[lane] : 0) + (secondBounds ? secondBounds[lane] : 0);
      // A result that depends on the order anyway is no less known for a stray atomic in storage.
      const strayed = strays.affected?.[invocations.first + lane] && !(given && access.global.slot) ? UNKNOWN : 0;
      const seen = (given && old !== 0 ? UNKNOWN : old + given) + places[lane] + strayed;
      if (results.length) results[0][lane] = seen;
      if (results.length > 1) results[1][lane] = doubtOf(seen + operand);

      const rivals = mayClash && word >= 0 ? meetings.arrive(word, lane, site, length) : 0;
      if (rivals & strangers) this.warn(access, lane);
      if (rivals & changers) meetings.contended |= site;
      if (family === 'Load') continue;
      meetings.contended |= rivals;
      if (branches.doubts[lane] !== 0) branches.made(strays, lane, 1);
      if (places[lane] !== 0) strays.add(lane, 1);
      if (word < 0) continue;

      let bound = family === 'Max' || family === 'Min' ? Math.max(old, operand) : doubtOf(old + operand);
      if (family === 'Store') {
        const stored = (meetings.stored ??= new Int32Array(length));
        bound = !(rivals & changers) ? operand : stored[word] === values[lane] ? Math.max(old, operand) : UNKNOWN;
        stored[word] = values[lane];
      }
      if (rivals & clashers || places[lane] + branches.doubts[lane] !== 0) bound = UNKNOWN;
      if (bound !== 0 || shadow.bounds) (shadow.bounds ??= new Float32Array(length))[word] = bound;
    }
  }

  private warn({ node, global: { name } }: MemoryAccess, lane: number): void {
    this.log.add('atomic-order', node, () => {
      const id = this.invocations.idOf(this.invocations.first + lane);
      const clash = `${describeInvocation(id)} and others load, store and update ${name} in no fixed order`;
      return { id, binding: name, message: `${clash}; a workgroupBarrier() may be missing before this` };
    });
  }
}
