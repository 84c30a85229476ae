import { DownlevelError } from '../ir/errors.js';
import type { BackendReport } from './api/engine.js';
import { toDownlevelError, type BackendFactory, type BackendName } from './backend.js';
import { BACKEND_NAMES, Device, type DeviceListener } from './device.js';

/** Chooses the engine's backend, and starts later ones when a kernel needs them. */
export class Selection {
  /** Where resources are made and views are drawn. */
  main!: Device;
  /** The backends that rank below the main one, best first. */
  later: BackendName[] = [];
  /** The devices that are running. */
  readonly devices = new Set<Device>();
  readonly report = new Map<BackendName, BackendReport>();
  /** Each takes the place of a backend's usual way to start. */
  readonly factories = new Map<BackendName, BackendFactory>();
  /** Each backend's start, whether or not it worked. One that is forgotten is tried again. */
  readonly attempts = new Map<BackendName, Promise<Device | undefined>>();
  private closed = false;

  constructor(private readonly listener: DeviceListener) {}

  /** Takes the first of `list` that starts. With no list it tries them all, and puts software GPUs just before `cpu`. */
  async choose(list?: readonly BackendName[]): Promise<void> {
    const order = [...new Set(list ?? BACKEND_NAMES)];
    while (order.length && !this.closed) {
      const name = order.shift()!;
      const putOff = this.attempts.has(name);
      const device = await this.open(name);
      if (!device) continue;
      if (device.lost) {
        this.report.set(name, { backend: name, taken: false, reason: device.lost.message });
      } else if (!list && !putOff && name !== 'cpu' && device.backend.softwareRendered) {
        order.splice(-1, 0, name);
        this.note(device, false, 'software-rendered, so it ranks lower');
      } else {
        this.main = device;
        this.later = order;
        this.note(device, true, list?.length === 1 ? 'forced' : `the best that works${putOff ? ', in software' : ''}`);
        for (const other of this.devices) if (other !== device) this.drop(other);
        return;
      }
    }
    const reasons = [...this.report.values()].map(({ backend, reason }) => `\n  ${backend}: ${reason}`);
    throw new DownlevelError('unavailable', `no backend could start:${reasons.join('')}`);
  }

  /** Starts a backend, once. If it cannot start, the report says why. */
  open(name: BackendName): Promise<Device | undefined> {
    const attempt = this.attempts.get(name) ?? this.start(name);
    this.attempts.set(name, attempt);
    return attempt;
  }

  /** The allowed backends that rank below `name`, best first. */
  after(name: BackendName): BackendName[] {
    return this.later.slice(this.later.indexOf(name) + 1);
  }

  /** Closes a device. Its backend can be started again. */
  drop(device: Device, reason?: DownlevelError): void {
    if (!this.devices.delete(device)) return;
    this.attempts.delete(device.backend.name);
    device.close(reason);
  }

  note({ backend }: Device, taken: boolean, reason: string): void {
    this.report.set(backend.name, { backend: backend.name, device: backend.device, taken, reason });
  }

  close(reason?: DownlevelError): void {
    this.closed = true;
    for (const device of this.devices) this.drop(device, reason);
  }

  private async start(name: BackendName): Promise<Device | undefined> {
    if (this.closed) return undefined;
    try {
      const device = await Device.open(name, this.listener, this.factories.get(name));
      this.devices.add(device);
      if (!this.closed) return device;
      this.drop(device);
    } catch (error) {
      this.report.set(name, { backend: name, taken: false, reason: toDownlevelError(error).message });
    }
    return undefined;
  }
}
