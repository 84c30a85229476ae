import { hash } from './hash.js';

/**
 * Chooses `wanted` of `count` workgroups, spread over the dispatch. They come in pairs of neighbours, since most races
 * between workgroups are between neighbours.
 */
export function chooseWorkgroups(count: number, wanted: number, seed: number): number[] {
  const chosen: number[] = [];
  for (let done = 0; done < wanted; done += 2) {
    const size = Math.min(2, wanted - done);
    const [start, end] = [done, done + size].map((part) => Math.floor((part * count) / wanted));
    const first = start + ((hash(hash(seed + 1) + done) >>> 0) % (end - start - size + 1));
    for (let i = 0; i < size; i++) chosen.push(first + i);
  }
  return chosen;
}
