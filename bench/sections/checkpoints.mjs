import { createNBody, plummerSphere } from 'downlevel/nbody';
import { sum } from '../../test/cases/data.mjs';
import { withEngine } from '../lib/devices.mjs';
import { inMilliseconds, verdict } from '../lib/format.mjs';
import { summarize } from '../lib/timing.mjs';
import { watchDevices } from '../lib/watch-devices.mjs';

const TARGET = 0.05;
const CHECKPOINTS = 2;
const WARM_UP_TURNS = 8;
/** A checkpoint is charged for the turn in which it reads, and this many on each side. */
const REACH = 1;
/** The usual time of a turn is taken from this many on each side of those, so that a drift in load cancels out. */
const NEIGHBOURS = 5;
const LONGEST_MILLISECONDS = 60_000;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Gives the time of each turn, and the turns in which a checkpoint began: those that read more than the others. */
async function runTurns(turn, getCounts) {
  const times = [];
  const starts = [];
  for (let i = 0; i < WARM_UP_TURNS; i++) await turn();
  const deadline = performance.now() + LONGEST_MILLISECONDS;
  let usualReads = Infinity;
  while (starts.length < CHECKPOINTS || times.length <= starts.at(-1) + REACH + NEIGHBOURS) {
    const before = getCounts().reads;
    const began = performance.now();
    if (began > deadline) throw new Error(`Only ${starts.length} checkpoints were seen.`);
    await turn();
    const elapsed = performance.now() - began;
    const reads = getCounts().reads - before;
    usualReads = Math.min(usualReads, reads);
    if (reads > usualReads && times.length > (starts.at(-1) ?? 0) + 2 * REACH) starts.push(times.length);
    times.push(elapsed);
  }
  return { times, starts };
}

function costOfCheckpoint(times, at) {
  const [first, end] = [at - REACH, at + REACH + 1];
  const neighbours = [...times.slice(Math.max(first - NEIGHBOURS, 0), first), ...times.slice(end, end + NEIGHBOURS)];
  return sum(times.slice(first, end)) - (end - first) * summarize(neighbours).median;
}

function measure(backend, count, getCounts) {
  return withEngine({ backend }, async (engine) => {
    const system = await createNBody(engine, { ...plummerSphere({ count }), method: 'direct', workgroupSize: 64 });
    const { times, starts } = await runTurns(() => (system.step(), engine.finish()), getCounts);
    const cost = sum(starts.map((at) => costOfCheckpoint(times, at))) / starts.length;
    const interval = sum(times.slice(starts[0], starts.at(-1))) / (starts.length - 1);
    const cells = [summarize(times).median, interval, cost].map(inMilliseconds);
    return [...cells, percent(cost / interval), verdict(cost / interval, TARGET, percent)];
  });
}

export default {
  title: 'Checkpoints',
  caption:
    "An N-body system runs one step at a time. A checkpoint's cost is how much longer the three steps around its " +
    'read-back took than their neighbours, so noise can make it negative. Its share is that cost over the interval.',
  columns: ['backend', 'bodies', 'step', 'interval', 'cost', 'share', 'target'],
  rows: ({ backends }) =>
    backends
      .filter((backend) => backend !== 'wasm' && backend !== 'cpu')
      .flatMap((backend) =>
        [64, 2048].map((count) => ({
          labels: [backend, count.toLocaleString('en')],
          measure: () => watchDevices((getCounts) => measure(backend, count, getCounts)),
        })),
      ),
};
