// One dispatch. The calling thread starts on it at once, and calls in workers if it turns out to be long.
import type { Pacer } from '../../host/pacer.js';
import type { Compiled } from '../compile.js';
import type { DispatchRequest } from '../inputs.js';
import type { Machine } from '../machine.js';
import type { Allocation } from './heap.js';
import { BUSY, NEXT_TICKET } from './workers.js';

const TICKETS_PER_THREAD = 16;
/** In milliseconds. Work that looks like ending sooner than this is over before a worker could wake. */
const WORTH_SHARING = 0.4;
/** How long the calling thread waits for the last worker before it gives up its turn. */
const LONGEST_SPIN = 0.5;

type Run = (frame: number, inputs: number, firstUnit: number, endUnit: number, resume: number) => number;

export interface Variant extends Compiled {
  readonly module: WebAssembly.Module;
  readonly key: number;
  readonly run: Run;
}

export class Job {
  private readonly inputs: Allocation;
  /** The address of this thread's frame, which follows the inputs in their block. */
  private readonly frame: number;
  /** The workers'. */
  private readonly frames: Allocation[] = [];
  private readonly chunk: number;
  private readonly began = performance.now();
  private ticketsTaken = 0;
  /** Takes over from `ticketsTaken` once workers are called in. */
  private counters?: Int32Array;
  /** Where this thread is in its chunk. */
  private first = 0;
  private resume = 0;

  constructor(
    private readonly machine: Machine,
    private readonly variant: Variant,
    request: DispatchRequest,
    private readonly units: number,
  ) {
    const { heap, abilities } = machine;
    const { byteLength, write } = variant.inputs.prepare(request);
    const frameStart = 64 * Math.ceil(byteLength / 64);
    this.inputs = heap.allocate(frameStart + variant.frameBytes, false);
    this.frame = this.inputs.address + frameStart;
    write(heap.bytes, this.inputs.address);
    this.chunk = variant.threaded ? Math.ceil(units / (TICKETS_PER_THREAD * (abilities.workers + 1))) : units;
  }

  /** Gives the status word. Short work gives no promise. */
  run(pacer: Pacer): number | Promise<number> {
    const { onlyWorkers } = this.machine.abilities;
    if (onlyWorkers) this.share();
    const own = onlyWorkers ? undefined : pacer.run((isDue) => this.work(isDue));
    return own ? own.then(() => this.finish()) : this.finish();
  }

  private get status(): number {
    return this.machine.heap.words[this.inputs.address / 4];
  }

  private work(isDue: () => boolean): boolean {
    const { chunk, units, variant } = this;
    for (;;) {
      if (this.status) return true;
      if (isDue()) return false;
      if (!this.resume) {
        this.first = chunk * (this.counters ? Atomics.add(this.counters, NEXT_TICKET, 1) : this.ticketsTaken++);
        if (this.first >= units) return true;
      }
      const end = Math.min(this.first + chunk, units);
      this.resume = variant.run(this.frame, this.inputs.address, this.first, end, this.resume);
      if (
        variant.threaded &&
        !this.counters &&
        ((performance.now() - this.began) * (units - end)) / end > WORTH_SHARING
      )
        this.share();
      if (!this.resume && end === units) return true;
    }
  }

  private share(): void {
    const { chunk, units } = this;
    const { heap, pool } = this.machine;
    const { module, key, frameBytes } = this.variant;
    const counters = (this.counters = new Int32Array(new SharedArrayBuffer(8)));
    counters[NEXT_TICKET] = this.ticketsTaken;
    const count = Math.min(pool!.size, Math.ceil(units / chunk) - this.ticketsTaken);
    try {
      while (this.frames.length < count) this.frames.push(heap.allocate(frameBytes, false));
    } catch {
      // With no room for more frames, fewer workers help.
    }
    const { memory, bytes } = heap;
    const order = { module, key, memory, heapBytes: bytes.length, counters, inputs: this.inputs.address, units, chunk };
    pool!.send(this.frames.map(({ address }) => ({ ...order, frame: address })));
  }

  private finish(): number | Promise<number> {
    const { counters, chunk, units } = this;
    if (!counters) return this.release();
    const tickets = Math.ceil(units / chunk);
    if (this.status) Atomics.store(counters, NEXT_TICKET, tickets);
    const allTaken = (): boolean => Atomics.load(counters, NEXT_TICKET) >= tickets;
    for (const end = performance.now() + LONGEST_SPIN; allTaken() && performance.now() < end;) {
      if (!Atomics.load(counters, BUSY)) return this.release();
    }
    return this.machine.pool!.settle(counters, allTaken).then(() => this.release());
  }

  private release(): number {
    const { status } = this;
    for (const block of [...this.frames, this.inputs]) block.free();
    return status;
  }
}
