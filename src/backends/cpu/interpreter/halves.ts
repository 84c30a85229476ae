// Loads and stores in memory that holds halves, where an address counts 16 bits.
import { fromHalfBits, toHalfBits } from '../../../ir/half.js';
import type { MemoryAccess } from './listener.js';
import type { LaneLoop } from './masks.js';
import type { Register } from './registers.js';

type Places = Pick<MemoryAccess, 'address' | 'offsets' | 'kinds' | 'words'>;

export function gatherByHalves({ address, offsets, kinds, words }: Places, results: readonly Register[]): LaneLoop {
  return (start, end) => {
    const memory = words();
    results.forEach(({ bits, floats }, k) => {
      for (let i = start; i < end; i++) {
        const at = address.bits[i] + offsets[k];
        const word = address.bits[i] < 0 ? 0 : memory[at >> 1];
        if (kinds[k] === 'f16') floats[i] = fromHalfBits(at & 1 ? word >>> 16 : word);
        else bits[i] = word;
      }
    });
  };
}

export function scatterByHalves({ address, offsets, kinds, words }: Places, values: readonly Register[]): LaneLoop {
  return (start, end) => {
    const memory = words();
    values.forEach(({ bits, floats }, k) => {
      for (let i = start; i < end; i++) {
        if (address.bits[i] < 0) continue;
        const at = address.bits[i] + offsets[k];
        const shift = 16 * (at & 1);
        memory[at >> 1] =
          kinds[k] === 'f16' ? (memory[at >> 1] & ~(0xffff << shift)) | (toHalfBits(floats[i]) << shift) : bits[i];
      }
    });
  };
}
