// The primitives that count or move bits, or take floats apart, and their helpers. GLSL ES 3.00 has none of them.
import { countOnesGlsl } from './count-ones.js';
import type { Forms } from './math.js';

/** One function to an entry, each after those that it calls. */
export const HELPERS = [
  `int wgsl_exponent(float a) {
  int field = floatBitsToInt(a) >> 23 & 255;
  return (field == 0 || field == 255 ? 126 : field) - 126;
}`,
  `float wgsl_ldexp(float a, int b) {
  int bits = floatBitsToInt(a);
  int field = bits >> 23 & 255;
  int scaled = clamp(field + clamp(field == 0 ? 0 : b, -255, 255), 0, 255);
  int fraction = bits & (scaled == 0 || scaled == 255 ? 0 : 0x7fffff);
  float result = intBitsToFloat(bits & ~0x7fffffff | scaled << 23 | fraction);
  return field == 255 ? a : result;
}`,
  countOnesGlsl('wgsl_ones'),
  `uint wgsl_leadingZeros(uint a) {
  a |= a >> 1;
  a |= a >> 2;
  a |= a >> 4;
  a |= a >> 8;
  return wgsl_ones(~(a | a >> 16));
}`,
  `uint wgsl_reverse(uint a) {
  a = (a & 0x55555555u) << 1 | a >> 1 & 0x55555555u;
  a = (a & 0x33333333u) << 2 | a >> 2 & 0x33333333u;
  a = (a & 0x0f0f0f0fu) << 4 | a >> 4 & 0x0f0f0f0fu;
  a = (a & 0x00ff00ffu) << 8 | a >> 8 & 0x00ff00ffu;
  return a << 16 | a >> 16;
}`,
];

export const FORMS: Forms = {
  ldexp: 'wgsl_ldexp(A, B)',
  exponentOf: 'wgsl_exponent(A)',
  countOneBits: 'T(wgsl_ones(uint(A)))',
  countLeadingZeros: 'T(wgsl_leadingZeros(uint(A)))',
  reverseBits: 'T(wgsl_reverse(uint(A)))',
};
