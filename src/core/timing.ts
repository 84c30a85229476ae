// Adds up where each kernel's time goes. It is loaded only with `timing: true`.
import type { KernelTiming } from './api/engine.js';
import type { Kernel } from './api/kernel.js';
import type { DeviceTimer } from './backend.js';
import { outputsOf, type Dispatch } from './commands.js';
import type { CompiledKernel, Run } from './compile.js';
import type { Device } from './device.js';
import type { Region } from './regions.js';
import type { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

type Totals = { -readonly [Key in keyof KernelTiming]: KernelTiming[Key] };

/** A kernel, and the device that it was on when it did something. */
type Account = readonly [CompiledKernel, Device];

/** Failures have their own ways of being reported. */
function ignore(): undefined {
  return undefined;
}

function idle(device: Device): Promise<void> {
  return device.wait(() => device.backend.finish()).catch(ignore);
}

export class Timing {
  private readonly kernels = new WeakMap<CompiledKernel, Kernel>();
  private readonly writers = new WeakMap<Resource, Account>();
  private readonly timers = new WeakMap<Device, DeviceTimer | undefined>();
  private readonly totals = new Map<CompiledKernel, Totals[]>();
  private readonly pending = new Set<Promise<unknown>>();

  constructor(private readonly runtime: Runtime) {}

  /** Starts to time a kernel, whose compiling `began` then and has just ended. */
  async watch(compiled: CompiledKernel, kernel: Kernel, began: number): Promise<void> {
    const milliseconds = performance.now() - began;
    const { device } = compiled;
    this.kernels.set(compiled, kernel);
    compiled.watch = (command, _, run) => this.dispatch(command, run);
    await this.findTimer(device);
    this.totalsOf([compiled, device]).compile += milliseconds;
  }

  private dispatch(command: Dispatch, run: Run): void | Promise<void> {
    const { kernel } = command;
    const { device } = kernel;
    if (!this.timers.has(device)) return this.findTimer(device).then(() => this.dispatch(command, run));
    const account = [kernel, device] as const;
    for (const { resource } of outputsOf(command)) this.writers.set(resource, account);
    const timer = this.timers.get(device);
    return timer ? this.runByTimer(account, timer, run) : this.runByHostClock(account, run);
  }

  /** Holds the queue until the devices have caught up, so that the next read's time is all its own. */
  beforeRead(): void {
    const { queue, selection } = this.runtime;
    queue.submit({ op: 'observe', run: async () => void (await Promise.all([...selection.devices].map(idle))) });
  }

  read(resource: Resource, region: Region): Promise<Uint8Array> {
    const began = performance.now();
    const reading = resource.read(region);
    const writer = this.writers.get(resource);
    if (writer) this.follow(reading.then(() => (this.totalsOf(writer).readBack += performance.now() - began)));
    return reading;
  }

  async take(): Promise<KernelTiming[]> {
    const { runtime, totals } = this;
    await runtime.finish(false);
    await runtime.promise((answer) => answer(Promise.all(this.pending)));
    const taken = [...totals.values()].flat();
    totals.clear();
    return taken;
  }

  private async findTimer(device: Device): Promise<void> {
    if (this.timers.has(device)) return;
    const timer = await device.backend.createTimer?.().catch(ignore);
    if (!this.timers.has(device)) this.timers.set(device, timer);
  }

  private runByTimer(account: Account, timer: DeviceTimer, run: Run): void | Promise<void> {
    const [, device] = account;
    const book = (time?: number): unknown => time === undefined || this.addDispatch(account, time);
    const stop = (): void => this.follow(device.wait(() => timer.stop()).then(book));
    timer.start();
    const underWay = run();
    return underWay ? underWay.finally(stop) : stop();
  }

  /** The host can time a dispatch only by having the device to itself. */
  private async runByHostClock(account: Account, run: Run): Promise<void> {
    const [, device] = account;
    await idle(device);
    const began = performance.now();
    await run();
    await idle(device);
    this.addDispatch(account, performance.now() - began);
  }

  private addDispatch(account: Account, milliseconds: number): void {
    const totals = this.totalsOf(account);
    totals.dispatches++;
    totals.compute += milliseconds;
  }

  private follow(measuring: Promise<unknown>): void {
    const done: Promise<unknown> = measuring.catch(ignore).then(() => this.pending.delete(done));
    this.pending.add(done);
  }

  private totalsOf([compiled, device]: Account): Totals {
    const backend = device.backend.name;
    const list = this.totals.get(compiled) ?? [];
    const known = list.find((totals) => totals.backend === backend);
    if (known) return known;
    const kernel = this.kernels.get(compiled)!;
    const entryPoint = compiled.program.entry.name;
    const clock = this.timers.get(device) ? 'gpu' : 'host';
    const totals: Totals = { kernel, entryPoint, backend, clock, dispatches: 0, compile: 0, compute: 0, readBack: 0 };
    this.totals.set(compiled, [...list, totals]);
    return totals;
  }
}
