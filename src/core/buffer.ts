// A buffer may have any length. The device pads it to whole words, which neither kernels nor reads can see.
import { roundUp } from '../ir/layout.js';
import type { ArrayType, Buffer, Bytes } from './api/resources.js';
import { checkInteger, checkLimit, checkMultiple, checkOptions, expected, refuse } from './arguments.js';
import { arrayTypeOf, bytesOf } from './arrays.js';
import { bufferOf, destroyResource, Handle, publish, readRegion } from './handle.js';
import { byteRegion } from './regions.js';
import { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

function rangeOf(whole: Handle, byteOffset = 0, byteLength?: number): Handle {
  whole.checkUsable();
  const rest = whole.byteLength - checkMultiple('the byte offset', byteOffset, 4);
  const length = byteLength === undefined ? Math.max(rest, 0) : checkInteger('the byte length', byteLength);
  if (length > rest) {
    refuse(`${length} bytes at offset ${byteOffset} run past the end of a buffer of ${whole.byteLength} bytes`);
  }
  if (length < rest) checkMultiple('the byte length', length, 4);
  return new Handle(whole.resource, [byteRegion(byteOffset, roundUp(length, 4))], length);
}

/** With no `bytes`, it clears. */
function writeRange({ resource, regions: [region], byteLength }: Handle, bytes?: Uint8Array): void {
  if (bytes && byteLength % 4) {
    const padded = new Uint8Array(region.size[0]);
    padded.set(bytes);
    bytes = padded;
  }
  if (byteLength) resource.runtime.queue.submit({ op: 'write', resource, region, bytes });
}

export function createBuffer(runtime: Runtime, contents: number | Bytes): Buffer {
  runtime.checkAlive();
  const initial = typeof contents === 'number' ? undefined : bytesOf(contents, 'a typed array or a byte length');
  const size = initial?.length ?? checkInteger('the byte length', contents);
  checkLimit("the buffer's byte length", size, runtime.selection.main.backend.limits.maxBufferSize);
  const arrayType = arrayTypeOf(contents);
  const resource = new Resource(runtime, [byteRegion(0, roundUp(size, 4) || 4)]);
  const whole = new Handle(resource, resource.levels, size);
  if (initial) writeRange(whole, initial);
  return bufferFace(whole, arrayType);
}

/** It is made apart from `createBuffer`, so that its closures cannot keep the caller's array alive. */
function bufferFace(whole: Handle, arrayType: ArrayType): Buffer {
  const { resource } = whole;
  const { runtime } = resource;
  const buffer: Buffer = publish<Buffer>(whole, {
    byteLength: whole.byteLength,
    write(data, byteOffset) {
      const bytes = bytesOf(data);
      writeRange(rangeOf(whole, byteOffset, bytes.length), bytes);
    },
    async read(given) {
      const options = checkOptions('read', given, ['byteOffset', 'byteLength', 'into', 'as']);
      const { regions, byteLength } = rangeOf(whole, options.byteOffset, options.byteLength);
      return readRegion(resource, regions[0], byteLength, options, arrayType);
    },
    clear: (byteOffset, byteLength) => writeRange(rangeOf(whole, byteOffset, byteLength)),
    copyFrom(source, given) {
      const options = checkOptions('copyFrom', given, ['sourceOffset', 'byteOffset', 'byteLength']);
      const other = bufferOf(source);
      if (!other?.isWhole) expected('the source', 'a buffer', source);
      other.checkUsable(runtime, 'the source');
      if (other === whole) refuse('a buffer cannot be copied to itself');
      const from = rangeOf(other, options.sourceOffset, options.byteLength);
      const [region] = rangeOf(whole, options.byteOffset, from.byteLength).regions;
      if (from.byteLength) runtime.queue.submit({ op: 'copy', resource, region, source: from });
    },
    range(byteOffset = 0, byteLength) {
      const range = rangeOf(whole, byteOffset, byteLength);
      return publish(range, { buffer, byteOffset, byteLength: range.byteLength });
    },
    destroy: () => destroyResource(resource),
  });
  return buffer;
}
