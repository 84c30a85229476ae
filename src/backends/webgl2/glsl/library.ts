// The primitives that math.ts leaves out, and their helpers. Most are those that GLSL lacks or gets wrong.
import type { Forms } from './math.js';

/** One function to an entry, each after those that it calls. */
export const HELPERS = [
  `uint wgsl_size(int a) {
  return a < 0 ? 0u - uint(a) : uint(a);
}`,
  `int wgsl_divide(int a, int b) {
  uint size = wgsl_size(a) / max(wgsl_size(b), 1u);
  return int((a ^ b) < 0 ? 0u - size : size);
}`,
  `int wgsl_remainder(int a, int b) {
  uint size = wgsl_size(a) % max(wgsl_size(b), 1u);
  return int(a < 0 ? 0u - size : size);
}`,
  // Division may land just beside a whole quotient, which leaves the rest one divisor out.
  `float wgsl_fmod(float a, float b) {
  float size = abs(b);
  float rest = abs(a) - size * floor(abs(a) / size);
  rest = rest < 0.0 ? rest + size : rest >= size ? rest - size : rest;
  return abs(a) < size ? a : a < 0.0 ? -rest : rest;
}`,
  `float wgsl_pow(float a, float b) {
  float size = a == 0.0 ? (b > 0.0 ? 0.0 : uintBitsToFloat(0x7f800000u)) : pow(abs(a), b);
  float negative = fract(b) != 0.0 ? uintBitsToFloat(0x7fc00000u) : fract(b * 0.5) != 0.0 ? -size : size;
  return b == 0.0 ? 1.0 : a < 0.0 ? negative : size;
}`,
  `float wgsl_atan2(float a, float b) {
  return b == 0.0 ? sign(a) * 1.57079633 : a == 0.0 ? (b < 0.0 ? 3.14159265 : a) : atan(a, b);
}`,
  // Drivers divide one exponential by another: both overflow for a large argument, and they cancel for a small one.
  `float wgsl_tanh(float a) {
  float square = a * a;
  if (square < 0.01) return a * (1.0 + square * (square * 0.13333333 - 0.33333333));
  return sign(a) * (1.0 - 2.0 / (exp(2.0 * min(abs(a), 16.0)) + 1.0));
}`,
  `int wgsl_exponent(float a) {
  int field = floatBitsToInt(a) >> 23 & 255;
  return field == 0 || field == 255 ? 0 : field - 126;
}`,
  `float wgsl_ldexp(float a, int b) {
  int bits = floatBitsToInt(a);
  int field = bits >> 23 & 255;
  int scaled = field == 0 ? 0 : clamp(field + clamp(b, -255, 255), 0, 255);
  int fraction = scaled == 0 || scaled == 255 ? 0 : bits & 0x7fffff;
  return field == 255 ? a : intBitsToFloat(bits & ~0x7fffffff | scaled << 23 | fraction);
}`,
  `uint wgsl_ones(uint a) {
  a -= a >> 1 & 0x55555555u;
  a = (a & 0x33333333u) + (a >> 2 & 0x33333333u);
  return ((a + (a >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}`,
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
  `uint wgsl_toHalf(float a) {
  uint bits = floatBitsToUint(a);
  uint size = bits & 0x7fffffffu;
  uint normal = min((size - 0x38000000u + 0xfffu + (size >> 13 & 1u)) >> 13, 0x7c00u);
  uint small = uint(roundEven(min(abs(a), 1.0) * 16777216.0));
  return size > 0x7f800000u ? 0x7e00u : bits >> 16 & 0x8000u | (size < 0x38800000u ? small : normal);
}`,
  `float wgsl_fromHalf(uint a) {
  uint size = a & 0x7fffu;
  uint normal = (size << 13) + (size < 0x7c00u ? 0x38000000u : 0x70000000u);
  uint small = floatBitsToUint(float(size) * 5.9604644775390625e-8);
  return uintBitsToFloat((a & 0x8000u) << 16 | (size < 0x400u ? small : normal));
}`,
];

export const FORMS: Forms = {
  '/': { i32: 'wgsl_divide(A, B)' },
  '%': { i32: 'wgsl_remainder(A, B)', f32: 'wgsl_fmod(A, B)' },
  abs: { i32: 'int(wgsl_size(A))' },
  pow: 'wgsl_pow(A, B)',
  // Mesa's own are short polynomials, outside WGSL's bounds.
  asin: 'wgsl_atan2(A, sqrt((1.0 - A) * (1.0 + A)))',
  acos: 'wgsl_atan2(sqrt((1.0 - A) * (1.0 + A)), A)',
  atan2: 'wgsl_atan2(A, B)',
  tanh: 'wgsl_tanh(A)',
  asinh: '(sign(A) * asinh(abs(A)))',
  ldexp: 'wgsl_ldexp(A, B)',
  exponentOf: 'wgsl_exponent(A)',
  countOneBits: 'T(wgsl_ones(uint(A)))',
  countLeadingZeros: 'T(wgsl_leadingZeros(uint(A)))',
  reverseBits: 'T(wgsl_reverse(uint(A)))',
  toHalfBits: 'wgsl_toHalf(A)',
  fromHalfBits: 'wgsl_fromHalf(uint(A))',
};
