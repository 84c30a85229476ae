/** Declares `uint NAME(uint a)`, the count of bits that are set, which GLSL ES 3.00 lacks. */
export function countOnesGlsl(name: string): string {
  return `uint ${name}(uint a) {
  a -= a >> 1 & 0x55555555u;
  a = (a & 0x33333333u) + (a >> 2 & 0x33333333u);
  return ((a + (a >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}`;
}
