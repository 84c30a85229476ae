// Two accesses to one place race if different invocations make them, one is a write, and no barrier of the right kind
// lies between them. Nothing orders different workgroups, and WGSL's atomics order nothing but themselves.
import type { MemoryAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Atomic, Global, Instruction } from '../../ir/nodes.js';
import { wordsPerAddress } from '../addresses.js';
import { describeInvocation, spaceOf, type Invocations } from '../invocations.js';
import type { HazardLog } from './log.js';

/** For each address, one access: who made it, or 0, and a stamp with the epoch in its high bits and the site below. */
interface Records {
  readonly invocations: Int32Array;
  readonly stamps: Int32Array;
}

const BARRIERS = { workgroup: 'workgroupBarrier()', storage: 'storageBarrier()', texture: 'textureBarrier()' };

/** The accesses to one variable that a later one may yet race with. */
export class History {
  /** The last write to each address, if the kernel has made any. */
  writes?: Records;
  /**
   * Two reads are enough to hold one that a later write races with, if any does: one since the last barrier of its
   * workgroup, and another from some other workgroup if there is one, or else from its own since that barrier.
   */
  private reads?: Records;
  private otherReads?: Int32Array;
  private otherSites?: Uint16Array;
  private readonly sites: MemoryAccess[] = [];
  private siteBits = 0;
  private isWritten = false;
  private readonly epochs: Int32Array;
  /** The words at one address, before a write that may leave them as they are. */
  private readonly replaced: number[] = [];

  constructor(
    private readonly global: Global,
    private readonly machine: Machine,
    private readonly invocations: Invocations,
    private readonly log: HazardLog,
    private readonly nameAt: (address: number) => string,
  ) {
    this.epochs = invocations.epochs[spaceOf(global)];
  }

  /** The instruction that last wrote an address. */
  writerOf(address: number): Instruction {
    return this.siteOf(this.writes!.stamps[address]).node;
  }

  clear(): void {
    for (const invocations of [this.writes?.invocations, this.reads?.invocations, this.otherReads])
      invocations?.fill(0);
  }

  watch(access: MemoryAccess): void {
    const { machine } = this;
    const { node, mode, address, operands } = access;
    if (mode === 'atomic' && ((node as Atomic).operation === 'Load' || !this.global.slot)) return;
    const site = this.sites.push(access) - 1;
    this.siteBits = 32 - Math.clz32(site);
    this.isWritten ||= mode === 'write';
    if (mode === 'write') machine.emitEffect([], [address, ...operands], (i, end) => this.write(access, site, i, end));
    else if (mode === 'atomic') machine.emitEffect([], [address], (i, end) => this.update(access, site, i, end));
    else machine.emitEffect([], [address], (i, end) => this.isWritten && this.read(access, site, i, end));
  }

  private allocate({ words }: MemoryAccess): Records {
    const length = words().length / wordsPerAddress(this.global);
    return { invocations: new Int32Array(length), stamps: new Int32Array(length) };
  }

  private siteOf(stamp: number): MemoryAccess {
    return this.sites[stamp & ((1 << this.siteBits) - 1)];
  }

  /** Atomics never race, but a mismatch names the last. */
  private update(access: MemoryAccess, site: number, lane: number, end: number): void {
    const { invocations, stamps } = (this.writes ??= this.allocate(access));
    const { first } = this.invocations;
    const [offset] = access.offsets;
    for (const { bits } = access.address; lane < end; lane++) {
      if (bits[lane] < 0) continue;
      invocations[bits[lane] + offset] = first + lane;
      stamps[bits[lane] + offset] = site;
    }
  }

  private read(access: MemoryAccess, site: number, start: number, end: number): void {
    const { epochs, siteBits } = this;
    const { first, groupStarts, groupSize } = this.invocations;
    const { invocations: writers, stamps: writeStamps } = (this.writes ??= this.allocate(access));
    const { invocations: readers, stamps } = (this.reads ??= this.allocate(access));
    const addresses = access.address.bits;
    for (const offset of access.offsets) {
      let others = this.otherReads;
      for (let lane = start; lane < end; lane++) {
        if (addresses[lane] < 0) continue;
        const at = addresses[lane] + offset;
        const self = first + lane;
        const group = first + groupStarts[lane];
        const stamp = (epochs[lane] << siteBits) | site;
        const writer = writers[at];
        if (writer !== 0 && writer !== self) {
          const unordered = (writer - group) >>> 0 >= groupSize || (writeStamps[at] ^ stamp) >>> siteBits === 0;
          if (unordered) this.report(at, writer, writeStamps[at], self, site, false);
        }
        const reader = readers[at];
        const isForeign = (reader - group) >>> 0 >= groupSize;
        if (reader === 0 || (!isForeign && (stamps[at] ^ stamp) >>> siteBits !== 0)) {
          readers[at] = self;
          stamps[at] = stamp;
          if (others && (others[at] - group) >>> 0 < groupSize) others[at] = 0;
        } else if (reader !== self && (isForeign || !others || others[at] === 0)) {
          others = this.rememberOther(at, self, site);
        }
      }
    }
  }

  private rememberOther(at: number, invocation: number, site: number): Int32Array {
    const { length } = this.reads!.invocations;
    (this.otherSites ??= new Uint16Array(length))[at] = site;
    (this.otherReads ??= new Int32Array(length))[at] = invocation;
    return this.otherReads;
  }

  private write(access: MemoryAccess, site: number, start: number, end: number): void {
    const { epochs, siteBits } = this;
    const { first, groupStarts, groupSize } = this.invocations;
    const { invocations: writers, stamps } = (this.writes ??= this.allocate(access));
    const { offsets } = access;
    const addresses = access.address.bits;
    // Whether a write changes a value shows only by doing it, after those of the lanes before.
    let performed = start;
    for (let lane = start; lane < end; lane++) {
      if (addresses[lane] < 0) continue;
      const self = first + lane;
      const group = first + groupStarts[lane];
      const stamp = (epochs[lane] << siteBits) | site;
      for (let k = 0; k < offsets.length; k++) {
        const at = addresses[lane] + offsets[k];
        const writer = writers[at];
        const earlier = stamps[at];
        writers[at] = self;
        stamps[at] = stamp;
        const isOrdered = (writer - group) >>> 0 < groupSize && (earlier ^ stamp) >>> siteBits !== 0;
        const clashes = writer !== 0 && writer !== self && !isOrdered;
        const rival = this.reads ? this.rivalOf(at, self, group, stamp) : 0;
        if (!clashes && !rival) continue;
        if (performed <= lane) this.perform(access, performed, lane);
        performed = lane + 1;
        const same = this.leftAsItWas(access, at, k);
        if (rival) this.report(at, self, site, rival, this.stampOfRival(at, rival), same);
        else this.report(at, self, site, writer, earlier, same);
        if (clashes && same && !rival) this.rememberDisplaced(access, at, writer, earlier);
      }
    }
    access.perform!(performed, end);
  }

  /** An invocation whose earlier read races with a write, or 0. */
  private rivalOf(at: number, writer: number, group: number, stamp: number): number {
    const { invocations, stamps } = this.reads!;
    const reader = invocations[at];
    const other = this.otherReads ? this.otherReads[at] : 0;
    const { groupSize } = this.invocations;
    if ((reader - group) >>> 0 >= groupSize) return reader;
    if ((stamps[at] ^ stamp) >>> this.siteBits !== 0) return (other - group) >>> 0 < groupSize ? 0 : other;
    return reader !== writer ? reader : other;
  }

  private stampOfRival(at: number, rival: number): number {
    return this.reads!.invocations[at] === rival ? this.reads!.stamps[at] : this.otherSites![at];
  }

  /** A writer of the same value would still race with a later write of another, so it is kept as readers are. */
  private rememberDisplaced(access: MemoryAccess, at: number, writer: number, stamp: number): void {
    const { invocations, stamps } = (this.reads ??= this.allocate(access));
    invocations[at] = writer;
    stamps[at] = stamp;
    if (this.otherReads) this.otherReads[at] = 0;
  }

  /** Does the writes from `start` up to and including `lane`, and keeps what the last replaced. */
  private perform({ address, offsets, words, perform }: MemoryAccess, start: number, lane: number): void {
    perform!(start, lane);
    offsets.forEach((offset, k) => {
      const [first, count] = this.wordsAt(address.bits[lane] + offset);
      for (let word = 0; word < count; word++) this.replaced[k * count + word] = words()[first + word];
    });
    perform!(lane, lane + 1);
  }

  private leftAsItWas({ words }: MemoryAccess, at: number, k: number): boolean {
    const [first, count] = this.wordsAt(at);
    for (let word = 0; word < count; word++) {
      if (this.replaced[k * count + word] !== words()[first + word]) return false;
    }
    return true;
  }

  private wordsAt(address: number): [first: number, count: number] {
    const width = wordsPerAddress(this.global);
    return [Math.floor(address * width), Math.ceil(width)];
  }

  private report(at: number, writer: number, stamp: number, rival: number, rivalStamp: number, same: boolean): void {
    const { invocations, log, global } = this;
    const { node, mode } = this.siteOf(rivalStamp);
    const harmless = same && mode === 'write';
    log.add(harmless ? 'same-value-race' : 'race', this.siteOf(stamp).node, () => {
      const [id, otherId] = [invocations.idOf(writer), invocations.idOf(rival)];
      const deed = mode === 'read' ? 'reads it' : `writes ${harmless ? 'the same' : 'another'} value there`;
      const cause = invocations.shareWorkgroup(writer, rival)
        ? `with no ${BARRIERS[spaceOf(global)]} between them`
        : 'from another workgroup, which no barrier can order';
      const clash = `${describeInvocation(id)} writes ${this.nameAt(at)}, and ${describeInvocation(otherId)} ${deed} on line ${log.lineOf(node)}`;
      const message = `${harmless ? '' : 'data race: '}${clash}, ${cause}`;
      return { id, message, binding: global.name, other: { node, id: otherId } };
    });
  }
}
