// The conversion from what a texture's memory holds to what a kernel sees.
import { fromHalfBits } from '../../ir/half.js';
import { formatInfo, type FormatInfo, type StorageFormat } from '../../ir/texture-formats.js';

type Channels = Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array;

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array, { bits, encoding }: FormatInfo): Channels {
  const signed = encoding === 'sint' || encoding === 'snorm';
  const range = [buffer as ArrayBuffer, byteOffset, byteLength / (bits / 8)] as const;
  if (bits === 8) return new (signed ? Int8Array : Uint8Array)(...range);
  if (bits === 16) return new (signed ? Int16Array : Uint16Array)(...range);
  return new (encoding === 'float' ? Float32Array : signed ? Int32Array : Uint32Array)(...range);
}

function decoder({ bits, encoding }: FormatInfo): (stored: number) => number {
  if (encoding === 'unorm') return (stored) => stored / 255;
  if (encoding === 'snorm') return (stored) => Math.max(stored / 127, -1);
  return encoding === 'float' && bits === 16 ? fromHalfBits : (stored) => stored;
}

export class TexelReader {
  readonly info: FormatInfo;
  protected readonly stored: Channels;
  /** Where in a texel red, green, blue and alpha are. */
  protected readonly places: readonly number[];
  private readonly decode: (stored: number) => number;

  constructor(
    format: StorageFormat,
    readonly bytes: Uint8Array,
  ) {
    this.info = formatInfo(format);
    this.stored = viewOf(bytes, this.info);
    this.places = this.info.blueFirst ? [2, 1, 0, 3] : [0, 1, 2, 3];
    this.decode = decoder(this.info);
  }

  /** One of a texel's four channels, as a kernel sees it. */
  channel(texel: number, channel: number): number {
    const { channels } = this.info;
    return channel < channels ? this.decode(this.stored[texel * channels + this.places[channel]]) : +(channel === 3);
  }
}
