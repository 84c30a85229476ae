// A buffer or texture as the queue sees it: which devices hold its data, and which parts of it are spoilt.
import type { DownlevelError } from '../ir/errors.js';
import { formatInfo } from '../ir/texture-formats.js';
import type { DeviceBuffer, DeviceTexture, ImageSource, TextureShape } from './backend.js';
import type { Batch, Device } from './device.js';
import { overlap, paste, subtract, volumeOf, type Region } from './regions.js';
import type { Runtime } from './runtime.js';

interface Copy {
  readonly device: Device;
  readonly storage: DeviceBuffer | DeviceTexture;
  /** Whether it holds the latest data. If there are any copies, at least one does. */
  current: boolean;
  /** The batch that last wrote it. */
  batch: Batch;
}

export interface SpoiltPart extends Region {
  readonly error: DownlevelError;
}

/** A resource's contents on the host, as of the start of the log. A missing level is zeros. */
export interface Saved {
  readonly levels: (Uint8Array | undefined)[];
  spoilt: readonly SpoiltPart[];
}

/** Destroys the copies that `unwanted` picks, and keeps the list itself. */
export function discard(copies: Copy[], unwanted = (_: Copy): boolean => true): void {
  for (const copy of copies.filter(unwanted)) {
    copies.splice(copies.indexOf(copy), 1);
    if (!copy.device.lost) copy.storage.destroy();
  }
}

/**
 * Its methods act at once, so only commands call them. It catches up with a recovery when it is next used, so the
 * engine needs no list of resources.
 */
export class Resource {
  /** Set when the caller destroys it, which is before the queue releases it. */
  destroyed = false;
  /** No two of these overlap. They are up to date just after `spoiltBy`. */
  spoilt: readonly SpoiltPart[] = [];
  saved: Saved = { levels: [], spoilt: [] };
  /** With none, its data is what is saved. */
  readonly copies: Copy[] = [];
  /** A buffer's regions count bytes, and a texture's count texels. */
  readonly bytesPerUnit: number;
  readonly byteLength: number;
  /** Changes whenever the contents may have. */
  version = 0;
  /** How many of the engine's recoveries it has taken account of. */
  recoveries: number;

  /** `levels` covers the whole resource. A buffer has one level, and no `shape`. */
  constructor(
    readonly runtime: Runtime,
    readonly levels: readonly Region[],
    readonly shape?: TextureShape,
  ) {
    if (runtime.failed) throw runtime.failed;
    this.recoveries = runtime.recoveries;
    this.bytesPerUnit = shape ? formatInfo(shape.format).bytesPerTexel : 1;
    this.byteLength = levels.reduce((sum, level) => sum + volumeOf(level) * this.bytesPerUnit, 0);
    runtime.memory.check(this);
    const { main } = runtime.selection;
    try {
      this.allocate(main).current = true;
    } catch (error) {
      if (!main.lost) throw error;
    }
    runtime.memory.take(this);
  }

  /** A device that holds the latest data. */
  get home(): Device {
    return this.latest().device;
  }

  /** The backend's object, if `device` holds the latest data. */
  on<Storage extends DeviceBuffer | DeviceTexture>(device: Device): Storage | undefined {
    this.refresh();
    return this.copies.find((copy) => copy.device === device && copy.current)?.storage as Storage | undefined;
  }

  read(region: Region): Promise<Uint8Array> {
    const { device, storage } = this.latest();
    return device.confirm(() =>
      this.shape
        ? (storage as DeviceTexture).read(region)
        : (storage as DeviceBuffer).read(region.origin[0], region.size[0]),
    );
  }

  /** Writes to every current copy, so that none has to be fetched again. With no `bytes`, it clears. */
  write(region: Region, bytes?: Uint8Array): void {
    this.latest();
    this.mend(region);
    this.version++;
    for (const copy of this.copies) if (copy.current) this.store(copy, region, bytes);
  }

  /** Makes the same change to what is saved, which may keep `bytes`. */
  save(region: Region, bytes?: Uint8Array): void {
    const { saved, bytesPerUnit } = this;
    const { mipLevel } = region;
    const level = this.levels[mipLevel];
    saved.spoilt = saved.spoilt.flatMap((part) => subtract(part, region));
    if (volumeOf(region) === volumeOf(level)) saved.levels[mipLevel] = bytes;
    else paste((saved.levels[mipLevel] ??= new Uint8Array(volumeOf(level) * bytesPerUnit)), level, region, bytes);
  }

  /** Uploads a picture without a trip through the host, and says whether the backend could. */
  writeImage(region: Region, image: ImageSource): boolean {
    try {
      const { device, storage } = this.latest();
      const texture = storage as DeviceTexture;
      if (!texture.writeImage || device.lost) return false;
      texture.writeImage(image, region);
      this.mend(region);
      this.changedOn(device);
      return true;
    } catch {
      return false;
    }
  }

  /** Notes that `device` has written its copy, which leaves the others behind. */
  changedOn(device: Device): void {
    this.refresh();
    this.version++;
    for (const copy of this.copies) {
      copy.current = copy.device === device;
      if (copy.current) copy.batch = device.batch;
    }
  }

  /** The error that has spoilt any part of `regions`. */
  spoiltBy(regions: readonly Region[]): DownlevelError | undefined {
    this.refresh();
    return this.spoilt.find((part) => regions.some((region) => overlap(part, region)))?.error;
  }

  spoil(regions: readonly Region[], error: DownlevelError): void {
    for (const region of regions) {
      this.mend(region);
      this.spoilt = [...this.spoilt, { ...region, error }];
    }
  }

  /** Notes that `region` is being written afresh. */
  mend(region: Region): void {
    this.refresh();
    if (this.spoilt.length) this.spoilt = this.spoilt.flatMap((part) => subtract(part, region));
  }

  release(): void {
    this.version++;
    discard(this.copies);
  }

  /** Adds a copy, which is zeros and not yet current. */
  allocate(device: Device): Copy {
    const { backend, batch } = device;
    const storage = device.guard(
      () => (this.shape ? backend.createTexture(this.shape) : backend.createBuffer(this.byteLength)),
      'limit',
    );
    const copy = { device, storage, current: false, batch };
    this.copies.push(copy);
    return copy;
  }

  store(copy: Copy, region: Region, bytes?: Uint8Array): void {
    const { device, storage } = copy;
    device.guard(() => {
      copy.batch = device.batch;
      if (this.shape) (storage as DeviceTexture).write(bytes!, region);
      else if (bytes) (storage as DeviceBuffer).write(bytes, region.origin[0]);
      else (storage as DeviceBuffer).clear(region.origin[0], region.size[0]);
    });
  }

  private latest(): Copy {
    this.refresh();
    // Only a recovery leaves it on no device.
    if (!this.copies.length) this.runtime.transfers!.restore(this);
    return this.copies.find((copy) => copy.current)!;
  }

  /** Takes account of recoveries, and of failures that a device has reported late. */
  private refresh(): void {
    const { copies, runtime } = this;
    if (this.recoveries !== runtime.recoveries) runtime.transfers!.catchUp(this);
    for (const copy of copies) {
      const error = copy.current && copy.batch.error;
      if (!error) continue;
      this.spoilt = this.levels.map((level) => ({ ...level, error }));
      copy.batch = {};
    }
  }
}
