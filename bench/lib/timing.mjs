const LEAST_ROUNDS = 5;
const MOST_ROUNDS = 41;
const MILLISECONDS = 4000;

function summarize(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const quantile = (part) => sorted[Math.round(part * (sorted.length - 1))];
  return { median: quantile(0.5), spread: (quantile(0.75) - quantile(0.25)) / 2 };
}

/**
 * Times entrants, each `{ run, check?, settle? }`, in turn, so that a change in the machine's load falls on all alike.
 * A first run warms up. It and the last are checked, and each is followed by `settle`, off the clock.
 * Gives each one's `median` and `spread` in milliseconds.
 */
export async function race(entrants) {
  for (const { run, check, settle } of entrants) {
    const result = await run();
    await settle?.();
    await check?.(result);
  }
  const records = entrants.map((entrant) => ({ ...entrant, times: [] }));
  const end = performance.now() + MILLISECONDS;
  for (let round = 0; round < LEAST_ROUNDS || (round < MOST_ROUNDS && performance.now() < end); round++) {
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
