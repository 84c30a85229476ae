// Runs a plan on one engine: records its output, checks some of its steps, and times one.
import type { Engine, KernelExplanation, Verdict } from 'downlevel';
import { compile, type Plan } from '../plan/plan.js';
import { Simulation, type Kernels } from './simulation.js';

const MOST_FRAMES = 120;
const MOST_RECORDED_BYTES = 2 ** 23;
/** The queue is drained this often, so that progress shows and a failure ends the run. */
const STEPS_PER_BATCH = 8;
const TIMING = { leastRuns: 2, mostRuns: 6, enoughMilliseconds: 100 };

export interface Frame {
  /** Counted from 0. */
  readonly step: number;
  readonly bytes: Uint8Array;
}

export interface Trial {
  readonly frames: readonly Frame[];
  readonly verdicts: readonly Verdict[];
  /** Of the first step, at best. */
  readonly milliseconds: number;
  /** By entry point. */
  readonly explanations: ReadonlyMap<string, KernelExplanation>;
}

/** Up to `count` evenly spaced steps, with the last and, if there is room, the first. */
function spread(steps: number, count: number): Set<number> {
  const length = Math.max(Math.min(count, steps), 1);
  return new Set(Array.from({ length }, (_, at) => Math.round((steps - 1) * (1 - at / Math.max(length - 1, 1)))));
}

async function record(
  engine: Engine,
  plan: Plan,
  { plain, checked }: Record<'plain' | 'checked', Kernels>,
  onStep: (step: number) => void,
): Promise<Frame[]> {
  const { steps, checks, display } = plan;
  const checkedSteps = spread(steps, checks);
  const recordedSteps = spread(steps, Math.min(MOST_FRAMES, Math.floor(MOST_RECORDED_BYTES / display.byteLength)));
  return Simulation.using(engine, plan, checked, async (simulation) => {
    const frames: Frame[] = [];
    for (let first = 0; first < steps; first += STEPS_PER_BATCH) {
      onStep(first);
      const reads: Promise<unknown>[] = [];
      for (let step = first; step < Math.min(first + STEPS_PER_BATCH, steps); step++) {
        simulation.step(step, checkedSteps.has(step) ? checked : plain);
        if (recordedSteps.has(step)) reads.push(simulation.readOutput().then((bytes) => frames.push({ step, bytes })));
      }
      const outcomes = await Promise.allSettled([engine.finish(), ...reads]);
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    }
    return frames.sort((a, b) => a.step - b.step);
  });
}

/** Each run starts afresh, so that a device does only work that the reference has been seen to finish. */
async function timeFirstStep(engine: Engine, plan: Plan, kernels: Kernels): Promise<number> {
  const deadline = performance.now() + TIMING.enoughMilliseconds;
  let best = Infinity;
  for (let run = 0; run < (performance.now() < deadline ? TIMING.mostRuns : TIMING.leastRuns); run++) {
    await Simulation.using(engine, plan, kernels, async (simulation) => {
      const start = performance.now();
      simulation.step(0, kernels);
      await engine.finish();
      best = Math.min(best, performance.now() - start);
    });
  }
  return best;
}

export async function runTrial(engine: Engine, plan: Plan, onStep: (step: number) => void): Promise<Trial> {
  const { source, options } = plan;
  const entryPoints = [...plan.setup, ...plan.passes].map(({ entryPoint }) => entryPoint);
  const plain = await compile(engine, source, entryPoints, options);
  const checked = await compile(engine, source, entryPoints, { ...options, verify: true });
  const verdicts: Verdict[] = [];
  const stopListening = engine.on('verdict', ({ verdict }) => verdicts.push(verdict));
  const frames = await record(engine, plan, { plain, checked }, onStep)
    .catch((error: unknown) => {
      if (!verdicts.some(({ failure }) => failure === error)) throw error;
      // Test mode withholds an output that fails, but it is worth seeing what a race makes on each backend.
      return record(engine, plan, { plain, checked: plain }, onStep);
    })
    .finally(stopListening);
  const milliseconds = await timeFirstStep(engine, plan, plain);
  const explanations = new Map([...plain].map(([entryPoint, kernel]) => [entryPoint, kernel.explain()]));
  return { frames, verdicts, milliseconds, explanations };
}
