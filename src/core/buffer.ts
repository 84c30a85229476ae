import { roundUp } from '../ir/layout.js';
import type {
  ArrayType,
  Buffer,
  BufferRange,
  ByteRange,
  Bytes,
  CopyOptions,
  ReadOptions,
  TypedArray,
} from './api/resources.js';
import { checkInteger, checkLimit, checkMultiple, checkOptions, expected, refuse } from './arguments.js';
import { arrayTypeOf, bytesOf } from './arrays.js';
import { Handle, Owner } from './handle.js';
import { byteRegion, type Region } from './regions.js';
import { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

export class RangeHandle extends Handle implements BufferRange {
  constructor(
    readonly buffer: BufferHandle,
    readonly byteOffset: number,
    readonly byteLength: number,
  ) {
    super(buffer.runtime, buffer.resource, [byteRegion(byteOffset, roundUp(byteLength, 4))]);
  }

  /** Its bytes on the device, which holds whole words. */
  get region(): Region {
    return this.regions[0];
  }
}

/** A buffer may have any length. The device pads it to whole words, which neither kernels nor reads can see. */
export class BufferHandle extends Owner implements Buffer {
  constructor(
    runtime: Runtime,
    readonly byteLength: number,
    private readonly arrayType: ArrayType,
  ) {
    super(runtime, new Resource(runtime, [byteRegion(0, roundUp(byteLength, 4) || 4)]));
  }

  write(data: Bytes, byteOffset = 0): void {
    let bytes = bytesOf(data);
    const { region } = this.range(byteOffset, bytes.length);
    if (bytes.length % 4) {
      const padded = new Uint8Array(region.size[0]);
      padded.set(bytes);
      bytes = padded;
    }
    if (bytes.length) this.runtime.queue.submit({ op: 'write', resource: this.resource, region, bytes });
  }

  async read<Result extends TypedArray>(given?: ByteRange & ReadOptions<Result>): Promise<Result> {
    const options = checkOptions('read', given, ['byteOffset', 'byteLength', 'into', 'as']);
    const { region, byteLength } = this.range(options.byteOffset, options.byteLength);
    return this.readRegion(region, byteLength, options, this.arrayType);
  }

  clear(byteOffset?: number, byteLength?: number): void {
    const { region } = this.range(byteOffset, byteLength);
    if (region.size[0]) this.runtime.queue.submit({ op: 'write', resource: this.resource, region });
  }

  copyFrom(source: Buffer, given?: CopyOptions): void {
    const options = checkOptions('copyFrom', given, ['sourceOffset', 'byteOffset', 'byteLength']);
    if (!(source instanceof BufferHandle)) expected('the source', 'a buffer', source);
    source.checkUsable('the source', this.runtime);
    if (source.resource === this.resource) refuse('a buffer cannot be copied to itself');
    const from = source.range(options.sourceOffset, options.byteLength);
    const { resource, region } = this.range(options.byteOffset, from.byteLength);
    if (!from.byteLength) return;
    this.runtime.queue.submit({ op: 'copy', resource, region, source: from.resource, sourceRegion: from.region });
  }

  range(byteOffset = 0, byteLength?: number): RangeHandle {
    this.checkUsable();
    const rest = this.byteLength - checkMultiple('the byte offset', byteOffset, 4);
    const length = byteLength === undefined ? Math.max(rest, 0) : checkInteger('the byte length', byteLength);
    if (length > rest) {
      refuse(`${length} bytes at offset ${byteOffset} run past the end of a buffer of ${this.byteLength} bytes`);
    }
    if (length < rest) checkMultiple('the byte length', length, 4);
    return new RangeHandle(this, byteOffset, length);
  }
}

export function isBufferOrRange(value: unknown): value is BufferHandle | RangeHandle {
  return value instanceof Handle && !value.resource.shape;
}

export function createBuffer(runtime: Runtime, contents: number | Bytes): BufferHandle {
  runtime.checkAlive();
  const bytes = typeof contents === 'number' ? undefined : bytesOf(contents, 'a typed array or a byte length');
  const byteLength = bytes?.length ?? checkInteger('the byte length', contents);
  checkLimit("the buffer's byte length", byteLength, runtime.selection.main.backend.limits.maxBufferSize);
  const buffer = new BufferHandle(runtime, byteLength, arrayTypeOf(contents));
  if (bytes) buffer.write(bytes);
  return buffer;
}
