import type { Memory } from '../../../ir/flat/expr.js';

/** Stands in a shader for one of a phase's scratch sheets, or for the inverse of an append's results there. */
export interface ScratchMemory extends Memory {
  readonly role: 'scratch' | 'ranks';
  readonly sheet: number;
}

export function isRanks(memory: Memory): boolean {
  return (memory as ScratchMemory).role === 'ranks';
}
