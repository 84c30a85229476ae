import type { ScratchMemory } from '../plan/scratch.js';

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
