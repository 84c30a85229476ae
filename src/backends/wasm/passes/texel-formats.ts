// Between the words that a texel takes in memory and the four channels that a kernel sees.
import { times } from '../../../ir/flat/expr.js';
import type { FormatInfo } from '../../../ir/texture-formats.js';
import { fromHalfBits, nearest, toHalfBits } from './floats.js';
import type { Scalar } from './scalar.js';

/** The first bit of a channel within its texel. */
function startOf({ bits, blueFirst }: FormatInfo, channel: number): number {
  return bits * (blueFirst && channel < 3 ? 2 - channel : channel);
}

function decodeChannel({ bits, encoding, kind }: FormatInfo, word: Scalar, shift: number): Scalar {
  if (bits === 32) return word.as(kind);
  const isSigned = encoding === 'sint' || encoding === 'snorm';
  const stored = isSigned
    ? word
        .as('i32')
        .apply('<<', 32 - bits - shift)
        .apply('>>', 32 - bits)
    : word.apply('>>', shift).and(2 ** bits - 1);
  if (encoding === 'unorm') return stored.to('f32').over(255);
  if (encoding === 'snorm') return stored.to('f32').over(127).apply('max', -1);
  return encoding === 'float' ? fromHalfBits(stored) : stored;
}

/** A value out of range is clamped. */
function encodeChannel({ bits, encoding }: FormatInfo, value: Scalar): Scalar {
  const all = 2 ** bits - 1;
  if (bits === 32) return value.as('u32');
  switch (encoding) {
    case 'float':
      return toHalfBits(value);
    case 'unorm':
      return nearest(value.clamp(0, 1).times(255))[1].as('u32');
    case 'snorm':
      return nearest(value.clamp(-1, 1).times(127))[1].as('u32').and(all);
    case 'uint':
      return value.apply('min', all);
    case 'sint':
      return value
        .clamp(~(all >> 1), all >> 1)
        .as('u32')
        .and(all);
  }
}

export function decodeTexel(format: FormatInfo, words: readonly Scalar[]): Scalar[] {
  const present = times(format.channels, (channel) => {
    const start = startOf(format, channel);
    return decodeChannel(format, words[start >> 5], start & 31);
  });
  return times(4, (channel) => present[channel] ?? present[0].like(+(channel === 3)));
}

export function encodeTexel(format: FormatInfo, channels: readonly Scalar[]): Scalar[] {
  const words: Scalar[] = [];
  for (let channel = 0; channel < format.channels; channel++) {
    const start = startOf(format, channel);
    const field = encodeChannel(format, channels[channel]).apply('<<', start & 31);
    words[start >> 5] = words[start >> 5]?.or(field) ?? field;
  }
  return words;
}
