// How GLSL spells the IR's kinds and constants.
import { toBits } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';

export const SCALARS = { bool: 'bool', i32: 'int', u32: 'uint', f32: 'float' };
export const VECTORS = { bool: 'bvec4', i32: 'ivec4', u32: 'uvec4', f32: 'vec4' };

export function literal(value: number, kind: ScalarKind): string {
  if (kind === 'bool') return `${!!value}`;
  if (kind === 'u32') return `${value}u`;
  if (kind === 'i32') return value === -(2 ** 31) ? '(-2147483647 - 1)' : value < 0 ? `(${value})` : `${value}`;
  const size = Math.abs(value);
  if (!Number.isFinite(value) || (size < 2 ** -126 && toBits(value, kind)))
    return `uintBitsToFloat(${toBits(value, kind)}u)`;
  const digits = `${Number(size.toPrecision(9))}`.replace(/^\d+$/, '$&.0');
  return value < 0 ? `(-${digits})` : digits;
}
