// What the engine asks of a backend that can run on a site's own device or context.
import type { BackendFactory, BackendName, DeviceBuffer, DeviceTexture, TextureShape } from './backend.js';

/** A buffer or plain 2D texture of the site's graphics API. The site's later commands see what was put in it. */
export interface Outlet {
  readonly native: object;
  /** Copies all of `source`, which belongs to the lender's own backend. Gives false if it cannot. */
  copyFrom(source: DeviceBuffer | DeviceTexture): boolean;
  write(bytes: Uint8Array): void;
  destroy(): void;
}

/** The site's device or context. Outlets work whether or not its backend is running, and throw `'lost'` once it is. */
export interface Lender {
  readonly backendName: BackendName;
  /** Is called at most once. Destroying the backend frees only what the backend made. */
  readonly createBackend: BackendFactory;
  /** `byteLength` is a multiple of 4. A texture has a `shape`. */
  createOutlet(byteLength: number, shape?: TextureShape): Outlet;
  /** Frees every outlet. */
  close(): void;
}

/** The objects that we have made on a site's device. One that is dropped is left to the garbage collector. */
export class Belongings<Thing extends object> {
  private entries: { thing: WeakRef<Thing>; free: (thing: Thing) => void }[] = [];
  private sweepAt = 64;

  /** `free` must not hold on to the thing, and must be harmless if the thing has been freed. */
  add(thing: Thing, free: (thing: Thing) => void): void {
    if (this.entries.push({ thing: new WeakRef(thing), free }) < this.sweepAt) return;
    this.entries = this.entries.filter((entry) => entry.thing.deref());
    this.sweepAt = 2 * this.entries.length + 64;
  }

  freeAll(): void {
    for (const { thing, free } of this.entries.splice(0)) {
      const alive = thing.deref();
      if (alive) free(alive);
    }
  }
}
