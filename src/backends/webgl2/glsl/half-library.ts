// The primitives that convert between floats and the bits of halves.
import type { Forms } from './math.js';

export const HELPERS = [
  `uint wgsl_toHalf(float a) {
  uint bits = floatBitsToUint(a);
  uint size = bits & 0x7fffffffu;
  uint normal = min((size - 0x38000000u + 0xfffu + (size >> 13 & 1u)) >> 13, 0x7c00u);
  uint small = uint(roundEven(min(abs(a), 1.0) * 16777216.0));
  bits = bits >> 16 & 0x8000u | (size < 0x38800000u ? small : normal);
  return size > 0x7f800000u ? 0x7e00u : bits;
}`,
  `float wgsl_fromHalf(uint a) {
  uint size = a & 0x7fffu;
  uint normal = (size << 13) + (size < 0x7c00u ? 0x38000000u : 0x70000000u);
  uint small = floatBitsToUint(float(size) * 5.9604644775390625e-8);
  return uintBitsToFloat((a & 0x8000u) << 16 | (size < 0x400u ? small : normal));
}`,
];

export const FORMS: Forms = {
  toHalfBits: 'wgsl_toHalf(A)',
  fromHalfBits: 'wgsl_fromHalf(uint(A))',
};
