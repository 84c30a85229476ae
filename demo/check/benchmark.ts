// A short benchmark. Its numbers are small integers, so every device must give exactly the same answer.
import type { Engine } from 'downlevel';

export interface Job {
  name: string;
  /** Reads `input` and writes `output`, both `array<u32>`. */
  main: string;
  threads: number;
  outputLength: number;
  expected(input: Uint32Array, index: number): number;
  /** Whether each run waits for its result. */
  readsBack?: boolean;
}

const SIDE = 128;
const COUNT = SIDE * SIDE;
const BINS = 64;
const ENOUGH_MILLISECONDS = 250;
const MOST_RUNS = 1024;

export const JOBS: readonly Job[] = [
  {
    name: `Matrix product, ${SIDE} × ${SIDE}`,
    main: `var sum = 0.0;
      for (var k = 0u; k < ${SIDE}; k++) {
        sum += f32(input[id.x / ${SIDE} * ${SIDE} + k]) * f32(input[k * ${SIDE} + id.x % ${SIDE}]);
      }
      output[id.x] = u32(sum);`,
    threads: COUNT,
    outputLength: COUNT,
    expected(input, index) {
      const column = index % SIDE;
      let sum = 0;
      for (let k = 0; k < SIDE; k++) sum += input[index - column + k] * input[k * SIDE + column];
      return sum;
    },
  },
  {
    name: `Histogram of ${COUNT.toLocaleString('en')}`,
    main: 'atomicAdd(&output[input[id.x]], 1);',
    threads: COUNT,
    outputLength: BINS,
    expected: (input, bin) => input.filter((value) => value === bin).length,
  },
  {
    name: 'Dispatch and read back',
    main: 'output[id.x] = input[id.x] + 1;',
    threads: 4,
    outputLength: 4,
    expected: (input, index) => input[index] + 1,
    readsBack: true,
  },
];

function sourceOf({ main }: Job): string {
  return `
    @group(0) @binding(0) var<storage> input: array<u32>;
    @group(0) @binding(1) var<storage, read_write> output: array<${main.includes('atomic') ? 'atomic<u32>' : 'u32'}>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) { ${main} }`;
}

/** Gives the milliseconds that one run takes, after a first that is not counted. A wrong result is an error. */
export async function timeJob(engine: Engine, job: Job): Promise<number> {
  const values = Uint32Array.from({ length: COUNT }, (_, i) => (Math.imul(i * i, 0x9e3779b1) >>> 16) % BINS);
  const expected = Uint32Array.from({ length: job.outputLength }, (_, i) => job.expected(values, i));
  const kernel = await engine.kernel(sourceOf(job));
  const input = engine.buffer(values);
  const output = engine.buffer(new Uint32Array(job.outputLength));

  async function time(runs: number): Promise<number> {
    const start = performance.now();
    for (let run = 1; run <= runs; run++) {
      output.clear();
      kernel.dispatch({ input, output }, { threads: job.threads });
      if (job.readsBack && run < runs) await output.read();
    }
    const actual = await output.read();
    const elapsed = performance.now() - start;
    const wrong = expected.findIndex((value, i) => actual[i] !== value);
    if (wrong >= 0) throw new Error(`output[${wrong}] is ${actual[wrong]}, expected ${expected[wrong]}`);
    return elapsed;
  }

  try {
    await time(1);
    for (let runs = 1; ; runs *= 2) {
      const elapsed = await time(runs);
      if (elapsed >= ENOUGH_MILLISECONDS || runs >= MOST_RUNS) return elapsed / runs;
    }
  } finally {
    input.destroy();
    output.destroy();
  }
}
