// Keeps copies of resources on a site's own device, in step with the queue.
import { DownlevelError } from '../ir/errors.js';
import type { SharedBuffer, SharedResource, SharedTexture } from './api/sharing.js';
import { expected } from './arguments.js';
import { toDownlevelError } from './backend.js';
import type { Device } from './device.js';
import { warn } from './events.js';
import { handleOf } from './handle.js';
import type { Lender, Outlet } from './lender.js';
import type { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

function checkShareable({ shape }: Resource): void {
  if (!shape) return;
  if (shape.dimension !== '2d' || shape.size[2] > 1 || shape.mipLevelCount > 1) {
    throw new DownlevelError('unsupported', 'only a 2D texture with one layer and one mip level can be shared');
  }
  if (shape.format === 'bgra8unorm') {
    throw new DownlevelError('unsupported', 'a bgra8unorm texture cannot be shared: use rgba8unorm');
  }
}

export class Sharing {
  private warned = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly lender: Lender,
    private readonly isAdopted: (device: Device) => boolean,
  ) {}

  share(value: unknown): SharedBuffer | SharedTexture {
    const { runtime } = this;
    const handle = handleOf(value);
    if (!handle?.isWhole) expected('what is shared', 'a buffer or a texture', value);
    handle.checkUsable(runtime);
    const { resource } = handle;
    checkShareable(resource);
    const outlet = this.lender.createOutlet(resource.byteLength, resource.shape);
    let destroyed = false;
    let updates = 0;

    const shared: SharedResource = {
      update: () => {
        handle.checkUsable();
        if (destroyed) throw new DownlevelError('destroyed', 'the shared copy has been destroyed');
        const turn = ++updates;
        return this.enqueue((answered) => {
          // A replay must not take the picture back to an earlier frame.
          const wanted = (): boolean => !destroyed && !(answered && turn < updates);
          return wanted() ? this.fill(outlet, resource, wanted) : undefined;
        });
      },
      destroy() {
        if (!destroyed) outlet.destroy();
        destroyed = true;
      },
    };
    void shared.update();
    return resource.shape
      ? { ...shared, texture: outlet.native as SharedTexture['texture'] }
      : { ...shared, buffer: outlet.native as SharedBuffer['buffer'] };
  }

  /** Runs `work` at this point in the queue, and again in each replay. The promise follows the first run that stands. */
  private enqueue(work: (answered: boolean) => Promise<void> | undefined): Promise<void> {
    const { runtime } = this;
    const { queue } = runtime;
    const done = runtime.promise<void>((answer) => {
      let answered = false;
      const run = (): Promise<void> | undefined => {
        const { round } = queue;
        const settle = (cause?: unknown): undefined => {
          if (answered || round !== queue.round) return;
          answered = true;
          answer(cause ? Promise.reject(toDownlevelError(cause)) : Promise.resolve());
        };
        try {
          return work(answered)?.then(() => settle(), settle) ?? settle();
        } catch (cause) {
          return settle(cause);
        }
      };
      queue.submit({ op: 'observe', run });
    });
    // Whatever spoilt the data, or lost the device, has been announced as an event.
    done.catch(() => undefined);
    return done;
  }

  private fill(outlet: Outlet, resource: Resource, wanted: () => boolean): Promise<void> | undefined {
    const error = this.runtime.failed ?? resource.spoiltBy(resource.levels);
    if (error) throw error;
    const { home } = resource;
    const device = [...this.runtime.selection.devices].find(this.isAdopted);
    const storage = device && !device.lost && resource.on(device);
    if (storage && outlet.copyFrom(storage)) return undefined;
    return resource.read(resource.levels[0]).then((bytes) => {
      if (!wanted() || this.runtime.destroyed) return;
      outlet.write(bytes);
      if (!this.warned) warn(`shared data passes through the host, on its way from ${home.backend.name}`);
      this.warned = true;
    });
  }
}
