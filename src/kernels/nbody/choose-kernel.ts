// Picks the kernel for direct summation by timing the candidates on a sample of the real work.
import { DownlevelError, type Buffer, type Engine } from '../../index.js';
import { BYTES_PER_BODY } from './gravity.js';
import {
  compilePairSum,
  DEFAULT_WORKGROUP_SIZE,
  dispatchPairSum,
  SOURCES_PER_DISPATCH,
  type DirectMethod,
  type PairSum,
} from './pair-sum.js';
import type { Setup } from './setup.js';

type Candidate = PairSum<DirectMethod>;

export interface Choice {
  readonly forces: Candidate;
  /** The milliseconds that it would take over all pairs. */
  readonly estimate: number;
}

const METHODS: readonly DirectMethod[] = ['direct', 'tiled'];
/** Likeliest first, since a slow device runs out of time before the end. */
const WORKGROUP_SIZES = [DEFAULT_WORKGROUP_SIZE, 128, 256, 32];
/** No further workgroup size is tried after this long. */
const BUDGET_MS = 200;
/** A sample grows until it takes this long, so that it outweighs the wait for its result. */
const SAMPLE_MS = 8;
/** Enough bodies to occupy a large GPU. */
const MAX_TARGETS = 16384;
const MAX_REPEATS = 8;

interface Sample {
  readonly targets: number;
  readonly sources: number;
  readonly repeats: number;
}

/** Doubles the work. Targets come first, because how full the device is decides which workgroup size wins. */
function enlarge(sample: Sample, count: number): Sample | undefined {
  const targets = Math.min(2 * sample.targets, count, MAX_TARGETS);
  if (targets > sample.targets) return { ...sample, targets };
  const sources = Math.min(2 * sample.sources, count, SOURCES_PER_DISPATCH);
  if (sources > sample.sources) return { ...sample, sources };
  return sample.repeats < MAX_REPEATS ? { ...sample, repeats: 2 * sample.repeats } : undefined;
}

/** A device may lack what one candidate needs, such as 256 invocations to a workgroup. */
function passOver(error: unknown): undefined {
  if (error instanceof DownlevelError && (error.code === 'unsupported' || error.code === 'limit')) return undefined;
  throw error;
}

export async function chooseKernel(engine: Engine, setup: Setup, bodies: Buffer): Promise<Choice> {
  async function time(candidate: Candidate, { targets, sources, repeats }: Sample): Promise<number> {
    const sums = engine.buffer(targets * BYTES_PER_BODY);
    try {
      const start = performance.now();
      for (let run = 0; run < repeats; run++) {
        dispatchPairSum(candidate, setup, { buffers: { bodies, sums }, targets, sources });
      }
      // `engine.finish()` would also report, and so swallow, failures of the caller's own work.
      await sums.read();
      return performance.now() - start;
    } finally {
      sums.destroy();
    }
  }

  const sizes = setup.workgroupSize ? [setup.workgroupSize] : WORKGROUP_SIZES;
  let best: Candidate = await compilePairSum(engine, 'direct', sizes[0]);
  let sample: Sample = { targets: Math.min(setup.count, 256), sources: Math.min(setup.count, 256), repeats: 1 };
  // The first run pays for the driver's compile, and waits for whatever was queued before.
  await time(best, sample);
  const deadline = performance.now() + BUDGET_MS;
  while ((await time(best, sample)) < SAMPLE_MS) {
    const larger = enlarge(sample, setup.count);
    if (!larger) break;
    sample = larger;
  }

  let bestTime = Infinity;
  for (const size of sizes) {
    for (const method of METHODS) {
      const candidate = await compilePairSum(engine, method, size).catch(passOver);
      if (!candidate) continue;
      const elapsed = Math.min(await time(candidate, sample), await time(candidate, sample));
      if (elapsed < bestTime) [best, bestTime] = [candidate, elapsed];
    }
    if (performance.now() > deadline) break;
  }
  return { forces: best, estimate: (bestTime * setup.count ** 2) / (sample.targets * sample.sources * sample.repeats) };
}
