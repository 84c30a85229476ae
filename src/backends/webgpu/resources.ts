import type {
  DeviceBuffer,
  DeviceTexture,
  ImageSource,
  SamplerState,
  TextureRegion,
  TextureShape,
} from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { roundUp } from '../../ir/layout.js';
import { formatInfo } from '../../ir/texture-formats.js';
import type { BindGroupCache } from './bind-groups.js';
import * as flags from './flags.js';
import type { Folding } from './folding.js';
import { BGRA_DISGUISE, type Disguise } from './formats.js';
import { BINDING_ALIGNMENT } from './limits.js';
import type { Queue } from './queue.js';
import type { Quirks } from './self-test.js';
import type { Ledger } from './supervision/ledger.js';

/** What the parts of one backend share. */
export interface Context {
  readonly device: GPUDevice;
  /** The site's own device, for which `device` stands in. */
  readonly siteDevice?: GPUDevice;
  readonly queue: Queue;
  readonly bindGroups: BindGroupCache;
  readonly softwareRendered: boolean;
  readonly quirks: Quirks;
  readonly compatibility?: typeof import('./compatibility.js');
  samplers?: WeakMap<SamplerState, GPUSampler>;
  folding?: Promise<Folding>;
  ledger?: Ledger;
}

type Bytes = Uint8Array<ArrayBuffer>;

/** Up to this size, a write joins the batch as a copy. A larger one is worth a submit of its own. */
const LARGEST_STAGED_WRITE = 4096;
/** WebGPU's rule for the rows of a texture in a buffer. */
const ROW_ALIGNMENT = 256;

abstract class Resource<Handle extends GPUBuffer | GPUTexture> {
  private allocation!: Handle;
  private failure?: DownlevelError;

  constructor(
    readonly context: Context,
    allocate: () => Handle,
  ) {
    const { queue } = context;
    queue.watch(queue.capture(() => (this.allocation = allocate())).then((error) => (this.failure = error)));
  }

  /** Throws if the allocation is known to have failed, since one bad command would void its whole batch. */
  get handle(): Handle {
    if (this.failure) throw this.failure;
    return this.allocation;
  }

  destroy(): void {
    void this.context.queue.flush();
    this.context.bindGroups.forget(this.allocation);
    this.allocation.destroy();
  }
}

export class WebGpuBuffer extends Resource<GPUBuffer> implements DeviceBuffer {
  constructor(context: Context, size: number) {
    const usage = flags.BUFFER_STORAGE | flags.BUFFER_UNIFORM | flags.BUFFER_COPY_SRC | flags.BUFFER_COPY_DST;
    super(context, () => context.device.createBuffer({ size, usage }));
  }

  write(bytes: Uint8Array, byteOffset: number): void {
    const { handle } = this;
    const { queue, device } = this.context;
    if (queue.hasCommands && bytes.length <= LARGEST_STAGED_WRITE) {
      queue.reserve(roundUp(bytes.length, BINDING_ALIGNMENT));
      queue.commands().copyBufferToBuffer(queue.ring, queue.stage(bytes), handle, byteOffset, bytes.length);
    } else {
      queue.beforeDirectWrite();
      device.queue.writeBuffer(handle, byteOffset, bytes as Bytes);
    }
  }

  async read(byteOffset: number, byteLength: number): Promise<Uint8Array> {
    const { handle } = this;
    return this.context.queue.read(byteLength, (commands, target) =>
      commands.copyBufferToBuffer(handle, byteOffset, target, 0, byteLength),
    );
  }

  clear(byteOffset: number, byteLength: number): void {
    this.context.queue.commands().clearBuffer(this.handle, byteOffset, byteLength);
  }

  copyFrom(source: DeviceBuffer, sourceOffset: number, byteOffset: number, byteLength: number): void {
    const { handle } = source as WebGpuBuffer;
    this.context.queue.commands().copyBufferToBuffer(handle, sourceOffset, this.handle, byteOffset, byteLength);
  }
}

/** Reads a box of texels as tightly packed rows. */
export function readTexels(
  queue: Queue,
  texture: GPUTexture,
  texelSize: number,
  region: TextureRegion,
): Promise<Uint8Array> {
  const { mipLevel, origin, size } = region;
  const rowLength = size[0] * texelSize;
  const rowCount = size[1] * size[2];
  const bytesPerRow = roundUp(rowLength, ROW_ALIGNMENT);
  return queue.read(
    bytesPerRow * rowCount,
    (commands, buffer) =>
      commands.copyTextureToBuffer(
        { texture, mipLevel, origin: [...origin] },
        { buffer, bytesPerRow, rowsPerImage: size[1] },
        [...size],
      ),
    (padded) => {
      const packed = new Uint8Array(rowLength * rowCount);
      for (let row = 0; row < rowCount; row++) {
        packed.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + rowLength), row * rowLength);
      }
      return packed;
    },
  );
}

export class WebGpuTexture extends Resource<GPUTexture> implements DeviceTexture {
  private readonly disguise?: Disguise;
  private readonly bytesPerTexel: number;

  /** `isArray` is how compatibility mode will let it be bound. */
  constructor(
    context: Context,
    readonly shape: TextureShape,
    largestByteLength: number,
    readonly isArray = shape.dimension === '2d' && shape.size[2] > 1,
  ) {
    const { format, dimension, size } = shape;
    const { limits } = context.device;
    const disguise = format === 'bgra8unorm' ? BGRA_DISGUISE : context.compatibility?.disguiseOf(format);
    const heldAs = disguise?.format ?? format;
    const { bytesPerTexel } = formatInfo(heldAs);
    const side = limits[`maxTextureDimension${dimension[0] as '1' | '2' | '3'}D`];
    const most = [side, side, dimension === '3d' ? side : limits.maxTextureArrayLayers];
    const byteLength = roundUp(size[0] * bytesPerTexel, ROW_ALIGNMENT) * size[1] * size[2];
    if (byteLength > largestByteLength || size.some((length, axis) => length > most[axis])) {
      const allowed = `${most.join(' x ')} and ${largestByteLength} bytes`;
      throw new DownlevelError('limit', `a ${size.join(' x ')} ${format} texture is past this device's ${allowed}`);
    }
    // Copying from an image is a draw.
    const forImages = format === 'rgba8unorm' && dimension === '2d' ? flags.TEXTURE_ATTACHMENT : 0;
    const usage =
      flags.TEXTURE_SAMPLED | flags.TEXTURE_STORAGE | flags.TEXTURE_COPY_SRC | flags.TEXTURE_COPY_DST | forImages;
    const viewed = isArray && { textureBindingViewDimension: '2d-array' as const };
    super(context, () => context.device.createTexture({ ...shape, ...viewed, size: [...size], format: heldAs, usage }));
    this.disguise = disguise;
    this.bytesPerTexel = bytesPerTexel;
    disguise?.start?.(this, shape);
  }

  write(bytes: Uint8Array, { mipLevel, origin, size }: TextureRegion): void {
    const { bytesPerTexel, disguise } = this;
    this.context.queue.beforeDirectWrite();
    this.context.device.queue.writeTexture(
      { texture: this.handle, mipLevel, origin: [...origin] },
      (disguise?.toDevice(bytes) ?? bytes) as Bytes,
      { bytesPerRow: size[0] * bytesPerTexel, rowsPerImage: size[1] },
      [...size],
    );
  }

  writeImage(source: ImageSource, { mipLevel, origin, size }: TextureRegion): void {
    this.context.queue.beforeDirectWrite();
    this.context.device.queue.copyExternalImageToTexture(
      { source },
      { texture: this.handle, mipLevel, origin: [...origin] },
      [...size],
    );
  }

  async read(region: TextureRegion): Promise<Uint8Array> {
    const { bytesPerTexel, disguise } = this;
    const bytes = await readTexels(this.context.queue, this.handle, bytesPerTexel, region);
    return disguise?.fromDevice(bytes) ?? bytes;
  }
}
