import { listReader } from '../device/words.js';
import { countOnesGlsl } from '../glsl/count-ones.js';

/**
 * Declares `uint NAME_find(uint oldValue)`: the index of the record of an append that saw that value, or 0xffffffff.
 * It searches the directory that scanning.ts makes.
 */
export function findGlsl(name: string): string {
  const directory = `${name}_directory`;
  return `${listReader(directory)}uniform uvec2 ${name}_append;
${countOnesGlsl(`${name}_ones`)}
uint ${name}_find(uint oldValue) {
  uint operand = ${name}_append.x;
  uint start = ${directory}(0).x;
  uint offset = oldValue - start;
  uint rank = offset;
  if (operand != 1u) rank /= operand;
  uint found = 0xffffffffu;
  if (rank < ${name}_append.y && rank * operand == offset) {
    ivec2 range = ivec2(${directory}(int(rank >> 5)).zw);
    while (range.x < range.y) {
      int probe = (range.x + range.y + 1) >> 1;
      ivec4 halves = ivec4(probe, range.y, range.x, probe - 1);
      range = ${directory}(probe).x - start <= offset ? halves.xy : halves.zw;
    }
    uvec4 block = ${directory}(range.x);
    uint skipped = oldValue - block.x;
    if (operand != 1u) skipped /= operand;
    uint bit = 0u;
    for (uint stride = 16u; stride > 0u; stride >>= 1) {
      if (${name}_ones(block.y & ((1u << (bit + stride)) - 1u)) <= skipped) bit += stride;
    }
    if (skipped < ${name}_ones(block.y)) found = uint(range.x) << 5 | bit;
  }
  return found;
}
`;
}
