// Between a texture's bytes and the numbers that a kernel sees, in the order red, green, blue, alpha.
import type { TextureFormat } from 'downlevel';
import { clamp } from '../../shared/numbers.js';
import type { ScalarKind } from './scalars.js';

export interface TexelCodec {
  readonly channels: number;
  readonly kind: ScalarKind;
  readonly bytesPerTexel: number;
  encode(numbers: readonly number[]): Uint8Array;
  decode(bytes: Uint8Array): number[];
}

interface Encoding {
  readonly kind: ScalarKind;
  readonly array: {
    new (buffer: ArrayBuffer): ArrayLike<number> & { [index: number]: number };
    readonly BYTES_PER_ELEMENT: number;
  };
  readonly store?: (value: number) => number;
  readonly load?: (stored: number) => number;
}

const LARGEST_HALF = 65504;

function toHalf(value: number): number {
  const magnitude = Math.min(Math.abs(value), LARGEST_HALF);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  return (value < 0 ? 0x8000 : 0) + 1024 * (exponent + 14) + Math.round(magnitude * 2 ** (10 - exponent));
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

function normalized(array: Encoding['array'], least: number, steps: number): Encoding {
  const store = (value: number): number => Math.round(steps * clamp(value, least, 1));
  return { kind: 'float', array, store, load: (stored) => Math.max(stored / steps, least) };
}

const ENCODINGS: Record<string, Encoding> = {
  '8unorm': normalized(Uint8Array, 0, 255),
  '8snorm': normalized(Int8Array, -1, 127),
  '8uint': { kind: 'u32', array: Uint8Array },
  '8sint': { kind: 'i32', array: Int8Array },
  '16uint': { kind: 'u32', array: Uint16Array },
  '16sint': { kind: 'i32', array: Int16Array },
  '16float': { kind: 'float', array: Uint16Array, store: toHalf, load: fromHalf },
  '32uint': { kind: 'u32', array: Uint32Array },
  '32sint': { kind: 'i32', array: Int32Array },
  '32float': { kind: 'float', array: Float32Array },
};

export function codecOf(format: TextureFormat): TexelCodec {
  const [order] = format.split(/\d/);
  const { kind, array, store = Number, load = Number } = ENCODINGS[format.slice(order.length)];
  const storedAt = (at: number): number => (order === 'bgra' && at % 2 === 0 ? at ^ 2 : at);
  return {
    channels: order.length,
    kind,
    bytesPerTexel: order.length * array.BYTES_PER_ELEMENT,
    encode(numbers) {
      const buffer = new ArrayBuffer(numbers.length * array.BYTES_PER_ELEMENT);
      const stored = new array(buffer);
      numbers.forEach((value, at) => (stored[storedAt(at)] = store(value)));
      return new Uint8Array(buffer);
    },
    decode(bytes) {
      const stored = new array(bytes.slice().buffer);
      return Array.from({ length: stored.length }, (_, at) => load(stored[storedAt(at)]));
    },
  };
}
