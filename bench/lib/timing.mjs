const LEAST_ROUNDS = 3;
/** Once a race has taken this many times its share, it stops at two rounds. */
const OVERTIME = 3;
const MOST_ROUNDS = 41;
const MILLISECONDS = 1500;

/** The `median` of some times, and their `spread`: half the interquartile range. */
export function summarize(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const quantile = (part) => {
    const at = part * (sorted.length - 1);
    const [low, high] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
    return low + (at % 1) * (high - low);
  };
  return { median: quantile(0.5), spread: (quantile(0.75) - quantile(0.25)) / 2 };
}

/**
 * Times entrants, each `{ run, check?, settle? }`, in turn, so that a change in the machine's load falls on all alike.
 * A first run warms up. It and the last are checked, and each is followed by `settle`, off the clock.
 * Rounds go on for about `milliseconds`. Gives each one's `median` and `spread`.
 */
export async function race(entrants, { milliseconds = MILLISECONDS, leastRounds = LEAST_ROUNDS } = {}) {
  for (const { run, check, settle } of entrants) {
    const result = await run();
    await settle?.();
    await check?.(result);
  }
  const records = entrants.map((entrant) => ({ ...entrant, times: [] }));
  const began = performance.now();
  function roundsDue() {
    const share = (performance.now() - began) / milliseconds;
    return share < 1 ? MOST_ROUNDS : share < OVERTIME ? leastRounds : Math.min(leastRounds, 2);
  }
  for (let round = 0; round < roundsDue(); round++) {
    for (const record of round % 2 ? records.toReversed() : records) {
      const start = performance.now();
      record.result = await record.run();
      record.times.push(performance.now() - start);
      await record.settle?.();
    }
  }
  for (const { check, result } of records) await check?.(result);
  return records.map(({ times }) => summarize(times));
}

export const geometricMean = (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);
