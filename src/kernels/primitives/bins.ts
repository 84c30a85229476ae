// Works out, in double precision, exactly which elements fall in which bin of a histogram.
import { badArgument, checkInteger, checkNumber } from '../arguments.js';
import type { HistogramOptions } from './types.js';

/** With more, a device's estimate of a bin could be off by more than one. */
const MOST_BINS = 2 ** 20;
/** Narrower bins, or a wider range, would take that estimate out of the normal range of an f32. */
const NARROWEST_BIN = 1e-30;
const WIDEST_RANGE = 1e37;

/** The values of one type, numbered by their ranks as in ranks.wgsl. */
interface Scale {
  /** The rank of the least value that is not below a number. */
  rankAt(number: number): number;
  valueOf(rank: number): number;
  bitsOf(rank: number): number;
}

function integerScale(least: number): Scale {
  return {
    rankAt: (number) => Math.ceil(number) - least,
    valueOf: (rank) => rank + least,
    bitsOf: (rank) => (rank + least) >>> 0,
  };
}

function floatScale(): Scale {
  const negativeZero = 0x7f800000;
  const view = new DataView(new ArrayBuffer(4));
  const bitsOf = (rank: number): number => (rank > negativeZero ? rank - negativeZero - 1 : 0xff800000 - rank);
  function valueOf(rank: number): number {
    view.setUint32(0, bitsOf(rank));
    return view.getFloat32(0);
  }
  function rankAt(number: number): number {
    view.setFloat32(0, Math.abs(number));
    const nearest = number > 0 ? negativeZero + 1 + view.getUint32(0) : negativeZero - view.getUint32(0);
    return valueOf(nearest) < number ? nearest + 1 : nearest;
  }
  return { rankAt, valueOf, bitsOf };
}

export interface Bins {
  readonly edges: Uint32Array;
  /** For histogram.wgsl. */
  readonly constants: Record<string, number | boolean>;
}

export function readBins({ type, bins, min = 0, max = min + bins }: HistogramOptions): Bins {
  checkInteger('bins', bins, 1, MOST_BINS);
  const least = type === 'i32' ? -(2 ** 31) : 0;
  const limits = type === 'f32' ? [-WIDEST_RANGE, WIDEST_RANGE] : [least, least + 2 ** 32];
  const range = checkNumber('max', max, limits[0], limits[1]) - checkNumber('min', min, limits[0], limits[1]);
  if (range <= 0) badArgument(`max must be above min, but ${max} is not above ${min}`);
  if (range / bins < NARROWEST_BIN) badArgument(`a bin must be at least ${NARROWEST_BIN} wide, not ${range / bins}`);

  const scale = type === 'f32' ? floatScale() : integerScale(least);
  const [first, end] = [scale.rankAt(min), scale.rankAt(max)];
  if (first === end) badArgument(`no ${type} lies from ${min} up to ${max}`);
  const rankBelow = (bin: number): number => scale.rankAt(min + (range * bin) / bins) - 1;
  return {
    edges: Uint32Array.from({ length: bins + 1 }, (_, bin) => (bin < bins ? rankBelow(bin) : end - 1)),
    constants: {
      BINS: bins,
      LEAST: first,
      GREATEST: end - 1,
      ORIGIN: scale.bitsOf(first),
      UNIT_BINS: type !== 'f32' && range === bins,
      SCALE: bins / range,
      SHIFT: ((scale.valueOf(first) - min) * bins) / range,
    },
  };
}
