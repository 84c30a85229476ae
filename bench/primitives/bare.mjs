// The primitives on WebGPU with nothing in between: everything made ahead, and one submit for a run.
import code from './bare.wgsl';
import { BINS, COUNT } from './tasks.mjs';

const SLOTS = ['quads', 'offsets', 'flags', 'words', 'sums'];

/** Lists the dispatches of one task, as `[entryPoint, buffers, constants]`. `make(words)` gives a new buffer. */
class Planner {
  steps = [];

  constructor(run, make) {
    Object.assign(this, { run, runs: COUNT / run, make });
  }

  add(entryPoint, buffers, constants) {
    this.steps.push([entryPoint, buffers, { RUN: this.run, THREADS: this.runs, ...constants }]);
  }

  /** Runs of the planned length, or one run of all that there is. */
  shape(length, run = Math.min(this.run, length)) {
    return { QUADS: run / 4, THREADS: length / run };
  }

  reduce({ input, output }, length = COUNT) {
    const shape = this.shape(length);
    const words = shape.THREADS > 1 ? this.make(shape.THREADS) : output;
    this.add('addRuns', { quads: input, words }, shape);
    if (shape.THREADS > 1) this.reduce({ input: words, output }, shape.THREADS);
  }

  scan({ input, output }, length = COUNT) {
    const shape = this.shape(length);
    const [words, offsets] = [this.make(shape.THREADS), this.make(shape.THREADS)];
    if (shape.THREADS > 1) {
      this.add('addRuns', { quads: input, words }, shape);
      this.scan({ input: words, output: offsets }, shape.THREADS);
    }
    this.add('scanRuns', { quads: input, offsets, sums: output }, shape);
  }

  compact({ input, flags, output }) {
    const [words, offsets] = [this.make(this.runs), this.make(this.runs)];
    this.add('addRuns', { quads: flags, words });
    this.scan({ input: words, output: offsets }, this.runs);
    this.add('keepFlagged', { quads: input, flags, offsets, words: output });
  }

  histogram({ input, output }) {
    const words = this.make(BINS * this.runs);
    this.add('countDigits', { quads: input, words });
    this.add('addRuns', { quads: words, words: output }, this.shape(BINS * this.runs, this.runs));
  }

  sort({ input, output }) {
    const [words, offsets, spare] = [256 * this.runs, 256 * this.runs, COUNT].map(this.make);
    [input, spare, output, spare].forEach((quads, byte) => {
      this.add('countDigits', { quads, words }, { SHIFT: 8 * byte });
      this.scan({ input: words, output: offsets }, 256 * this.runs);
      this.add('moveKeys', { quads, offsets, words: byte % 2 ? output : spare }, { SHIFT: 8 * byte });
    });
  }
}

/** The run lengths worth trying: short ones suit a GPU, and long ones a CPU. */
export const RUN_LENGTHS = {
  reduce: [16, 256, 4096],
  scan: [16, 256, 4096],
  compact: [16, 256, 4096],
  histogram: [256, 4096, 16_384],
  sort: [256, 4096, 16_384],
};

/** Gives a function that runs the task and reads its output. */
export async function prepareBare(device, task, run, inputs, outputLength) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const make = (words) => device.createBuffer({ size: 4 * words, usage });
  const buffers = { output: make(outputLength) };
  for (const [name, data] of Object.entries(inputs)) device.queue.writeBuffer((buffers[name] = make(COUNT)), 0, data);
  const planner = new Planner(run, make);
  planner[task](buffers);

  const module = device.createShaderModule({ code });
  const steps = [];
  for (const [entryPoint, bound, constants] of planner.steps) {
    const compute = { module, entryPoint, constants };
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
    const entries = Object.entries(bound).map(([name, buffer]) => ({
      binding: SLOTS.indexOf(name),
      resource: { buffer },
    }));
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    // As GROUP in bare.wgsl.
    const { THREADS } = constants;
    steps.push({ pipeline, group, workgroups: THREADS / Math.min(Math.max(THREADS >> 3, 1), 64) });
  }
  const staging = device.createBuffer({
    size: 4 * outputLength,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });

  return async () => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const { pipeline, group, workgroups } of steps) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(workgroups);
    }
    pass.end();
    encoder.copyBufferToBuffer(buffers.output, 0, staging, 0, staging.size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const result = new Uint32Array(staging.getMappedRange().slice(0));
    staging.unmap();
    return result;
  };
}
