export type ChannelEncoding = 'unorm' | 'snorm' | 'uint' | 'sint' | 'float';

/** WGSL's core storage formats. */
export const STORAGE_FORMATS = [
  'rgba8unorm',
  'rgba8snorm',
  'rgba8uint',
  'rgba8sint',
  'bgra8unorm',
  'rgba16uint',
  'rgba16sint',
  'rgba16float',
  'r32uint',
  'r32sint',
  'r32float',
  'rg32uint',
  'rg32sint',
  'rg32float',
  'rgba32uint',
  'rgba32sint',
  'rgba32float',
] as const;

export type StorageFormat = (typeof STORAGE_FORMATS)[number];

export interface FormatInfo {
  readonly channels: number;
  /** Bits in each channel. */
  readonly bits: number;
  readonly encoding: ChannelEncoding;
  /** The kind of each channel, as a kernel sees it. */
  readonly kind: 'i32' | 'u32' | 'f32';
  readonly bytesPerTexel: number;
  /** Whether memory holds blue before red. */
  readonly blueFirst: boolean;
}

export function formatInfo(format: StorageFormat): FormatInfo {
  const [order, bits, encoding] = format.split(/(\d+)/) as [string, string, ChannelEncoding];
  return {
    channels: order.length,
    bits: Number(bits),
    encoding,
    kind: encoding === 'uint' ? 'u32' : encoding === 'sint' ? 'i32' : 'f32',
    bytesPerTexel: (order.length * Number(bits)) / 8,
    blueFirst: order === 'bgra',
  };
}
