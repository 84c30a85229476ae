import type { Memory } from '../../../ir/flat/expr.js';

/** Stands in a shader for one of a phase's scratch sheets, or for the inverse of an append's results there. */
export interface ScratchMemory extends Memory {
  readonly role: 'scratch' | 'ranks';
  readonly sheet: number;
}

/** Expressions are shared between phases, so one name must always be one object. */
const memories = new Map<string, ScratchMemory>();

export function scratchMemory(role: ScratchMemory['role'], sheet: number): ScratchMemory {
  const name = `${role}${sheet}`;
  if (!memories.has(name)) {
    memories.set(name, {
      name,
      role,
      sheet,
      space: 'storage',
      written: false,
      onHost: false,
      size: 0,
      extent: [],
      kind: 'u32',
    });
  }
  return memories.get(name)!;
}

export function isRanks(memory: Memory): boolean {
  return (memory as ScratchMemory).role === 'ranks';
}
