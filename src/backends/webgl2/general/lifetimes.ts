// Which values must be kept between the pieces of an outline.
import type { Expr } from '../../../ir/flat/expr.js';
import type { Outline, Repeat } from './outline.js';

/** Needed before the pieces whose index is above `from` and at most `to`. */
export interface Lifetime {
  from: number;
  to: number;
}

export function isLive({ lifetimes }: Outline, capture: Expr, position: number): boolean {
  const life = lifetimes.get(capture);
  return !!life && life.from < position && position <= life.to;
}

/**
 * Gives the items that outlive a piece, from those that each piece touches. What crosses a loop's edge is needed
 * throughout the loop. So is an item that it touches and that `persists`. Inner loops come first.
 */
export function lifetimesOf<Item>(
  touched: readonly Item[][],
  loops: readonly Repeat[],
  persists?: (item: Item) => boolean,
): Map<Item, Lifetime> {
  const lives = new Map<Item, Lifetime>();
  touched.forEach((items, index) => {
    for (const item of items) lives.set(item, { from: lives.get(item)?.from ?? index, to: index });
  });
  for (const { start, end } of loops) {
    for (const [item, life] of lives) {
      const within = life.from >= start && life.to <= end && !persists?.(item);
      if (within || life.to < start || life.from > end) continue;
      life.from = Math.min(life.from, start - 0.5);
      life.to = Math.max(life.to, end);
    }
  }
  return new Map([...lives].filter(([, { from, to }]) => from < to));
}
