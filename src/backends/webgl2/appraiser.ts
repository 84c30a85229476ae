// Prices a kernel's plans against running it as WebAssembly. It is loaded only for a plan that is not plain.
import type { Binding, Bindings } from '../../core/backend.js';
import { formatInfo } from '../../ir/texture-formats.js';
import type { Triple } from '../../ir/nodes.js';
import type { GlTexture } from './textures/texture.js';
import { MissingPart } from './parts.js';
import { volumeOf } from './plan/chunk.js';
import type { AtomicPlan, Job, Jobs, PhaseJob } from './plan/jobs.js';

/** In nanoseconds, for a modest GPU. A pass includes its planning, and fewer invocations than `width` take as long. */
const GPU = { pass: 50e3, roundTrip: 2e6, operation: 0.02, point: 10, width: 512 };
/** The same for one thread with SIMD. A byte goes there and back. */
const HOST = { operation: 0.25, byte: 1, width: 2 };
/** A plan is far dearer when it costs this many times as much. */
const MARGIN = 4;
/** What WebGL2 may spend beyond that before a move repays downloading and starting another backend. */
const MOVING = 50e6;
/** Enough passes to cost more than `MOVING`. */
const MOST_FORECAST_JOBS = 2048;
/** A reduction or a scan, and each level of a sort, for one record. */
const ATOMIC_OPERATIONS = 128;
const SCAN_PASSES = 6;
/** Atomics on more words than this are likely to be sorted. */
const FEW_WORDS = 4096;

function bytesOf(binding: Binding): number {
  if (binding.kind !== 'texture') return binding.kind === 'buffer' ? binding.byteLength : 0;
  const { size, format } = (binding.texture as GlTexture).shape;
  return volumeOf(size) * formatInfo(format).bytesPerTexel;
}

/** What one dispatch costs on each side. */
class Bill {
  gpu = 0;
  host: number;
  passes = 0;
  polls = 0;
  private slots = 0;

  /** At worst, all the bound data travels to the host and back for each dispatch. */
  constructor(
    bindings: Bindings,
    private readonly threads: number,
  ) {
    this.host = [...bindings.values()].reduce((sum, binding) => sum + HOST.byte * bytesOf(binding), GPU.roundTrip);
  }

  get excess(): number {
    return this.gpu - MARGIN * this.host;
  }

  add(job: Job): void {
    if (job.job === 'chunk') this.slots = job.slots;
    else if (job.job === 'phase') this.addPhase(job);
    else if (job.job !== 'fetch') this.addPoll();
  }

  private addPhase({ passes, operations, atomics }: PhaseJob): void {
    const { records, gathers, scatters, exhausted } = passes;
    this.host += Math.max(Math.min(this.slots, this.threads), HOST.width) * operations * HOST.operation;
    this.addPasses(records.length + gathers.filter(({ isHeavy }) => isHeavy).length, operations);
    this.addPasses(gathers.filter(({ isHeavy }) => !isHeavy).length, 0);
    // The record passes share their copies of what does not fit the texture units.
    for (const { shader } of [...records.slice(0, 1), ...gathers]) this.addPasses(shader.packed.length, 0);
    for (const { shader } of scatters) this.addPasses(shader.starts.length, GPU.point / GPU.operation);
    for (const plan of atomics) this.addAtomic(plan);
    if (exhausted) this.addPoll();
  }

  private addAtomic({ count, groupSize = count, wordCount, results }: AtomicPlan): void {
    const sorts = !results?.isTicket && wordCount > (results ? 1 : FEW_WORDS);
    this.addPasses(SCAN_PASSES, ATOMIC_OPERATIONS / SCAN_PASSES);
    if (sorts) this.addPasses(Math.ceil(Math.log2(groupSize)), ATOMIC_OPERATIONS);
  }

  private addPasses(count: number, operations: number): void {
    this.passes += count;
    this.gpu += count * (GPU.pass + Math.max(this.slots, GPU.width) * operations * GPU.operation);
  }

  private addPoll(): void {
    this.polls++;
    this.gpu += GPU.roundTrip;
  }
}

/** Keeps one kernel's account. Dear dispatches run it up, and cheap ones pay it off. */
export class Appraiser {
  private excess = 0;
  private running?: Bill;
  /** Sizes that have been forecast, as powers of two. */
  private readonly sizes = new Set<number>();
  private hasAdvised = false;

  /** Gives a listener for the jobs of a dispatch that does run. Only these show how long its polled loops were. */
  follow(bindings: Bindings, threads: Triple): (job: Job) => void {
    const bill = (this.running = new Bill(bindings, volumeOf(threads)));
    return (job) => bill.add(job);
  }

  /** Says, once, why the kernel should move. `plan` is called for a size unlike those before. */
  advise(
    bindings: Bindings,
    threads: Triple | undefined,
    plan: (threads: Triple) => Jobs,
  ): string | Promise<void> | undefined {
    if (this.hasAdvised) return undefined;
    const forecast = threads && this.forecast(bindings, threads, plan);
    // The engine asks again once the part has arrived or failed.
    if (forecast instanceof Promise) return forecast;
    const last = this.running;
    this.running = undefined;
    this.excess = Math.max(this.excess + (last?.excess ?? 0), 0);
    if (this.excess + (forecast?.excess ?? 0) < MOVING) return undefined;
    this.hasAdvised = true;
    const { passes, polls, gpu, host } = forecast && forecast.excess > (last?.excess ?? 0) ? forecast : last!;
    const counts = `at least ${passes} ${passes === 1 ? 'pass' : 'passes'}${polls ? ` and ${polls} waits for the device` : ''}`;
    return `its plan of ${counts} is estimated to cost ${Math.round(gpu / host)} times as much, transfers included`;
  }

  /** Each polled loop is taken to end at its first poll. */
  private forecast(
    bindings: Bindings,
    threads: Triple,
    plan: (threads: Triple) => Jobs,
  ): Bill | Promise<void> | undefined {
    const size = Math.round(Math.log2(volumeOf(threads)));
    if (this.sizes.has(size)) return undefined;
    const bill = new Bill(bindings, volumeOf(threads));
    let count = 0;
    try {
      for (const job of plan(threads)) {
        bill.add(job);
        if (bill.excess >= MOVING || ++count >= MOST_FORECAST_JOBS) break;
      }
    } catch (error) {
      // The dispatch itself will report any other reason why it cannot be planned.
      return error instanceof MissingPart ? error.part.seek() : undefined;
    }
    this.sizes.add(size);
    return bill;
  }
}
