// The arithmetic that math.ts leaves out, and its helpers. GLSL leaves these primitives undefined, or gets them wrong.
import type { Forms } from './math.js';

/** One function to an entry, each after those that it calls. */
export const HELPERS = [
  `uint wgsl_signed(int sign, uint size) {
  uint negative = 0u - size;
  return sign < 0 ? negative : size;
}`,
  `uint wgsl_size(int a) {
  return wgsl_signed(a, uint(a));
}`,
  `int wgsl_divide(int a, int b) {
  return int(wgsl_signed(a ^ b, wgsl_size(a) / max(wgsl_size(b), 1u)));
}`,
  `int wgsl_remainder(int a, int b) {
  return int(wgsl_signed(a, wgsl_size(a) % max(wgsl_size(b), 1u)));
}`,
  // Division may land just beside a whole quotient, which leaves the rest one divisor out.
  `float wgsl_fmod(float a, float b) {
  float size = abs(b);
  float rest = abs(a) - size * floor(abs(a) / size);
  rest += (rest < 0.0 ? size : 0.0) - (rest >= size ? size : 0.0);
  rest *= a < 0.0 ? -1.0 : 1.0;
  return abs(a) < size ? a : rest;
}`,
  `float wgsl_pow(float a, float b) {
  float result = b > 0.0 ? 0.0 : uintBitsToFloat(0x7f800000u);
  if (a != 0.0) result = pow(abs(a), b);
  result *= a < 0.0 && fract(b * 0.5) != 0.0 ? -1.0 : 1.0;
  result = a < 0.0 && fract(b) != 0.0 ? uintBitsToFloat(0x7fc00000u) : result;
  return b == 0.0 ? 1.0 : result;
}`,
  `float wgsl_atan2(float a, float b) {
  float result = b < 0.0 ? 3.14159265 : a;
  if (a != 0.0) result = atan(a, b);
  if (b == 0.0) result = sign(a) * 1.57079633;
  return result;
}`,
  // Drivers divide one exponential by another: both overflow for a large argument, and they cancel for a small one.
  `float wgsl_tanh(float a) {
  float square = a * a;
  float small = a * (1.0 + square * (square * 0.13333333 - 0.33333333));
  float result = sign(a) * (1.0 - 2.0 / (exp(2.0 * min(abs(a), 16.0)) + 1.0));
  return square < 0.01 ? small : result;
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
};
