// Between callers' typed arrays and plain bytes.
import type { ArrayType, ReadOptions, TypedArray } from './api/resources.js';
import { classOf, expected, isList, refuse } from './arguments.js';

/** The bytes of a typed array, a `DataView` or an `ArrayBuffer`, not copied. */
export function bytesOf(data: unknown, wanted = 'a typed array'): Uint8Array {
  const isView = ArrayBuffer.isView(data);
  if (!isView && !classOf(data).endsWith('ArrayBuffer')) expected('the data', wanted, data);
  try {
    return isView ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data as ArrayBuffer);
  } catch {
    refuse(`the ${classOf(data)} is detached`);
  }
}

export function arrayTypeNamed(name: string): ArrayType {
  return (globalThis as unknown as Record<string, ArrayType>)[name];
}

/** The built-in class of a typed array, so that Node's `Buffer` counts as a `Uint8Array`. */
export function arrayTypeOf(data: unknown): ArrayType {
  return isList(data) ? arrayTypeNamed(classOf(data)) : Uint8Array;
}

/** Checks a read's `into` and `as` now, and gives the function that will turn its bytes into the result. */
export function prepareResult<Result extends TypedArray>(
  { into, as }: ReadOptions<Result>,
  defaultType: ArrayType,
  byteLength: number,
): (bytes: Uint8Array) => Result {
  if (as !== undefined && !(typeof as === 'function' && as.BYTES_PER_ELEMENT)) {
    expected('as', 'a typed array class, such as Float32Array', as);
  }
  if (into !== undefined) {
    const checkRoom = (): void => {
      if (!ArrayBuffer.isView(into) || bytesOf(into).length < byteLength || (as && classOf(into) !== as.name)) {
        expected('into', `a ${as?.name ?? 'typed array'} of at least ${byteLength} bytes`, into);
      }
    };
    checkRoom();
    return (bytes) => {
      // The caller may have transferred the array while the read was in flight.
      checkRoom();
      bytesOf(into).set(bytes.subarray(0, byteLength));
      return into;
    };
  }
  const type = as ?? defaultType;
  if (byteLength % type.BYTES_PER_ELEMENT) refuse(`${byteLength} bytes do not make a whole ${type.name}`);
  return (bytes) => {
    const { buffer } = bytes.buffer.byteLength === byteLength ? bytes : bytes.slice(0, byteLength);
    return new (type as unknown as new (buffer: ArrayBufferLike) => Result)(buffer);
  };
}
