// A buffer or texture as the queue sees it: which devices hold its data, and which parts of it are spoilt.
import type { DownlevelError } from '../ir/errors.js';
import type { DeviceBuffer, DeviceTexture, ImageSource, TextureShape } from './backend.js';
import { toDownlevelError, type Batch, type Device } from './device.js';
import { overlap, subtract, type Region } from './regions.js';

interface Copy {
  readonly device: Device;
  readonly storage: DeviceBuffer | DeviceTexture;
  /** Whether it holds the latest data. At least one copy always does. */
  current: boolean;
  /** The batch that last wrote it. */
  batch: Batch;
}

export interface SpoiltPart extends Region {
  readonly error: DownlevelError;
}

/** Its methods act at once, so only commands call them. */
export class Resource {
  /** Changes whenever the contents may have. */
  version = 0;
  /** Set when the caller destroys it, which is before the queue releases it. */
  destroyed = false;
  /** No two of these overlap. They are up to date just after `spoiltBy`. */
  spoilt: readonly SpoiltPart[] = [];
  private copies: Copy[] = [];

  /** `levels` covers the whole resource. A buffer has one level, and no `shape`. */
  constructor(
    device: Device,
    readonly levels: readonly Region[],
    readonly shape?: TextureShape,
  ) {
    this.allocate(device).current = true;
  }

  /** A device that holds the latest data. */
  get home(): Device {
    return this.latest().device;
  }

  /** The backend's object, if `device` holds the latest data. */
  on<Storage extends DeviceBuffer | DeviceTexture>(device: Device): Storage | undefined {
    for (const copy of this.copies) if (copy.device === device && copy.current) return copy.storage as Storage;
    return undefined;
  }

  /** Brings the latest data to `device`, through the host. */
  async moveTo(device: Device): Promise<void> {
    if (this.on(device)) return;
    const contents = await Promise.all(this.levels.map((level) => this.read(level)));
    const copy = this.copies.find((other) => other.device === device) ?? this.allocate(device);
    this.levels.forEach((level, index) => this.store(copy, level, contents[index]));
    copy.current = true;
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
    this.mend(region);
    this.version++;
    for (const copy of this.copies) if (copy.current && !copy.device.lost) this.store(copy, region, bytes);
  }

  /** Uploads a picture without a trip through the host, and says whether the backend could. */
  writeImage(region: Region, image: ImageSource): boolean {
    const { device, storage } = this.latest();
    const texture = storage as DeviceTexture;
    if (!texture.writeImage || device.lost) return false;
    try {
      texture.writeImage(image, region);
    } catch {
      return false;
    }
    this.mend(region);
    this.changedOn(device);
    return true;
  }

  /** Notes that `device` has written its copy, which leaves the others behind. */
  changedOn(device: Device): void {
    this.noticeFailures();
    this.version++;
    for (const copy of this.copies) {
      copy.current = copy.device === device;
      if (copy.current) copy.batch = device.batch;
    }
  }

  /** The error that has spoilt any part of `regions`. */
  spoiltBy(regions: readonly Region[]): DownlevelError | undefined {
    this.noticeFailures();
    for (const part of this.spoilt) if (regions.some((region) => overlap(part, region))) return part.error;
    return undefined;
  }

  spoil(regions: readonly Region[], error: DownlevelError): void {
    for (const region of regions) {
      this.mend(region);
      this.spoilt = [...this.spoilt, { ...region, error }];
    }
  }

  /** Notes that `region` is being written afresh. */
  mend(region: Region): void {
    this.noticeFailures();
    if (this.spoilt.length) this.spoilt = this.spoilt.flatMap((part) => subtract(part, region));
  }

  release(): void {
    this.version++;
    for (const { storage } of this.copies.splice(0)) storage.destroy();
  }

  private latest(): Copy {
    return this.copies.find((copy) => copy.current)!;
  }

  private noticeFailures(): void {
    for (const copy of this.copies) {
      const error = copy.current && (copy.device.lost ?? copy.batch.error);
      if (!error) continue;
      this.spoilt = this.levels.map((level) => ({ ...level, error }));
      copy.batch = {};
    }
  }

  private allocate(device: Device): Copy {
    const { backend, batch, lost } = device;
    if (lost) throw lost;
    try {
      const storage = this.shape ? backend.createTexture(this.shape) : backend.createBuffer(this.levels[0].size[0]);
      const copy = { device, storage, current: false, batch };
      this.copies.push(copy);
      return copy;
    } catch (error) {
      throw toDownlevelError(error, 'limit');
    }
  }

  private store(copy: Copy, region: Region, bytes?: Uint8Array): void {
    copy.batch = copy.device.batch;
    if (this.shape) (copy.storage as DeviceTexture).write(bytes!, region);
    else if (bytes) (copy.storage as DeviceBuffer).write(bytes, region.origin[0]);
    else (copy.storage as DeviceBuffer).clear(region.origin[0], region.size[0]);
  }
}
