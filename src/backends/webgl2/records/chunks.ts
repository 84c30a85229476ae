import type { Journal } from '../explain.js';
import type { Chunk } from '../plan/chunk.js';

/** Cuts a dispatch's workgroups into boxes. */
export function* chunksOf(groups: readonly number[], mostGroups: number): Generator<Chunk> {
  let room = Math.max(mostGroups, 1);
  const step = groups.map((count) => {
    const taken = Math.min(count, room);
    room = Math.floor(room / taken);
    return taken;
  });
  for (let z = 0; z < groups[2]; z += step[2]) {
    for (let y = 0; y < groups[1]; y += step[1]) {
      for (let x = 0; x < groups[0]; x += step[0]) {
        const origin = [x, y, z];
        yield { origin, size: origin.map((start, axis) => Math.min(step[axis], groups[axis] - start)) };
      }
    }
  }
}

export function notesOn({ chunks }: Journal): string[] {
  return chunks > 1 ? [`The dispatch ran in ${chunks} chunks, to bound its scratch memory.`] : [];
}
