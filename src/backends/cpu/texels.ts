// The texels of a texture, and the conversions between what memory holds and what a kernel sees.
import { fromHalfBits, toHalfBits } from '../../ir/half.js';
import { formatInfo, type FormatInfo, type StorageFormat } from '../../ir/texture-formats.js';
import type { Register } from './interpreter/registers.js';

type Channels = Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array;

function viewOf(buffer: ArrayBuffer, { bits, encoding }: FormatInfo): Channels {
  const signed = encoding === 'sint' || encoding === 'snorm';
  if (bits === 8) return signed ? new Int8Array(buffer) : new Uint8Array(buffer);
  if (bits === 16) return signed ? new Int16Array(buffer) : new Uint16Array(buffer);
  return encoding === 'float' ? new Float32Array(buffer) : signed ? new Int32Array(buffer) : new Uint32Array(buffer);
}

function decoder({ bits, encoding }: FormatInfo): (stored: number) => number {
  if (encoding === 'unorm') return (stored) => stored / 255;
  if (encoding === 'snorm') return (stored) => Math.max(stored / 127, -1);
  return encoding === 'float' && bits === 16 ? fromHalfBits : (stored) => stored;
}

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

export class Texels {
  readonly info: FormatInfo;
  readonly bytes: Uint8Array;
  private readonly stored: Channels;
  private readonly words: Int32Array;
  /** Where in a texel red, green, blue and alpha are. */
  private readonly places: readonly number[];
  private readonly decode: (stored: number) => number;
  private readonly encode: (value: number) => number;

  constructor(format: StorageFormat, buffer: ArrayBuffer) {
    this.info = formatInfo(format);
    this.bytes = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.stored = viewOf(buffer, this.info);
    this.places = this.info.blueFirst ? [2, 1, 0, 3] : [0, 1, 2, 3];
    this.decode = decoder(this.info);
    this.encode = encoder(this.info);
  }

  /** One of a texel's four channels, as a kernel sees it. */
  channel(texel: number, channel: number): number {
    const { channels } = this.info;
    return channel < channels ? this.decode(this.stored[texel * channels + this.places[channel]]) : +(channel === 3);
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
