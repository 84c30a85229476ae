import type { PointsOptions } from './api/view.js';
import { checkAmount, checkChoice, checkInteger, checkMultiple, checkOptions, expected, isList } from './arguments.js';
import type { PointStyle } from './backend.js';

const POINT_KEYS = ['count', 'stride', 'offset', 'components', 'matrix', 'size', 'color', 'blend'];
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const COLOR_BYTES = 16;

function isFiniteFloat(value: unknown): boolean {
  return typeof value === 'number' && isFinite(Math.fround(value));
}

/** A copy of a list of numbers that are finite as f32s. */
function checkNumbers(name: string, value: unknown, lengths: readonly number[]): number[] {
  const numbers = isList(value) && lengths.includes(value.length) && Array.from(value);
  if (!numbers || !numbers.every(isFiniteFloat)) expected(name, `${lengths.join(' or ')} finite numbers`, value);
  return numbers as number[];
}

/** Fills in the defaults, and checks that every point lies in the buffer. `size` stays in CSS pixels. */
export function checkPoints(given: PointsOptions | undefined, byteLength: number): PointStyle {
  const options = checkOptions('points', given, POINT_KEYS);
  const offset = checkMultiple('offset', options.offset ?? 0, 4);
  const components = checkInteger('components', options.components ?? 2, 2, 4);
  const color =
    typeof options.color === 'number'
      ? checkMultiple('the offset of color', options.color, 4)
      : [...checkNumbers('color', options.color ?? [1, 1, 1], [3, 4]), 1].slice(0, 4);
  const reach = Math.max(offset + 4 * components, typeof color === 'number' ? color + COLOR_BYTES : 0);
  const stride = checkInteger('stride', checkMultiple('stride', options.stride ?? reach, 4), 4);
  const room = Math.max(Math.floor((byteLength - reach) / stride) + 1, 0);
  return {
    count: checkInteger('count, for a buffer of this length,', options.count ?? room, 0, room),
    stride,
    offset,
    components,
    matrix: new Float32Array(checkNumbers('matrix', options.matrix ?? IDENTITY, [16])),
    size: checkAmount('size', options.size ?? 1),
    color,
    blend: checkChoice('blend', options.blend ?? 'alpha', ['alpha', 'add', 'none'] as const),
  };
}
