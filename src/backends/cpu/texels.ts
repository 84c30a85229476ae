// Loads and stores the texels of many invocations at once.
import { toHalfBits } from '../../ir/half.js';
import type { FormatInfo, StorageFormat } from '../../ir/texture-formats.js';
import { TexelReader } from '../host/texel-reader.js';
import type { Register } from './interpreter/registers.js';

/** For channels of under 32 bits, other than unorm. A value out of range is clamped. */
function encoder({ bits, encoding }: FormatInfo): (value: number) => number {
  if (encoding === 'float') return toHalfBits;
  if (encoding === 'snorm') return (value) => Math.round(Math.min(Math.max(value, -1), 1) * 127);
  const highest = 2 ** (encoding === 'sint' ? bits - 1 : bits) - 1;
  return (value) => Math.min(Math.max(value, -highest - 1), highest);
}

function storeUnorm(
  i: number,
  end: number,
  bytes: Uint8Array,
  address: Int32Array,
  values: Float32Array,
  place: number,
): void {
  for (; i < end; i++) {
    const value = values[i];
    if (address[i] >= 0) bytes[address[i] * 4 + place] = value >= 1 ? 255 : value > 0 ? (value * 255 + 0.5) | 0 : 0;
  }
}

export class Texels extends TexelReader {
  readonly words: Int32Array;
  private readonly encode: (value: number) => number;

  constructor(format: StorageFormat, bytes: Uint8Array) {
    super(format, bytes);
    this.words = new Int32Array(bytes.buffer);
    this.encode = encoder(this.info);
  }

  /** Gives each lane the texel at its address, or zeros for a negative address. */
  load(start: number, end: number, address: Int32Array, results: readonly Register[]): void {
    const { words } = this;
    const { channels, bits, kind } = this.info;
    for (let k = 0; k < 4; k++) {
      if (bits === 32 && k < channels) {
        const out = results[k].bits;
        for (let i = start; i < end; i++) out[i] = address[i] < 0 ? 0 : words[address[i] * channels + k];
      } else {
        const out = results[k].view(kind);
        for (let i = start; i < end; i++) out[i] = address[i] < 0 ? 0 : this.channel(address[i], k);
      }
    }
  }

  /** Writes each lane's texel at its address, unless that is negative. */
  store(start: number, end: number, address: Int32Array, values: readonly Register[]): void {
    const { words, stored, encode } = this;
    const { channels, bits, kind, encoding } = this.info;
    for (let k = 0; k < channels; k++) {
      if (encoding === 'unorm') {
        storeUnorm(start, end, this.bytes, address, values[k].floats, this.places[k]);
      } else if (bits === 32) {
        const from = values[k].bits;
        for (let i = start; i < end; i++) if (address[i] >= 0) words[address[i] * channels + k] = from[i];
      } else {
        const from = values[k].view(kind);
        for (let i = start; i < end; i++) if (address[i] >= 0) stored[address[i] * channels + k] = encode(from[i]);
      }
    }
  }
}
