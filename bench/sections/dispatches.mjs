import { createEngine } from 'downlevel';
import { requestBareDevice } from '../lib/devices.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const DISPATCHES = 1000;
const THREADS = 64;
const TARGET = 0.25;

const source = (step) => `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  struct Params { step: u32 }
  @group(0) @binding(1) var<uniform> params: Params;
  @compute @workgroup_size(${THREADS})
  fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += ${step}; }`;

/** `total` is what one run adds to each element. */
const KINDS = [
  { name: 'the same bindings', wgsl: source('1'), total: DISPATCHES },
  {
    name: 'a new uniform each',
    wgsl: source('params.step'),
    hasParams: true,
    total: (DISPATCHES * (DISPATCHES - 1)) / 2,
  },
];

async function prepareOurs({ wgsl, hasParams }) {
  const engine = await createEngine({ backend: 'webgpu', recover: true });
  const kernel = await engine.kernel(wgsl);
  const data = engine.buffer(new Uint32Array(THREADS));
  return {
    async run() {
      for (let step = 0; step < DISPATCHES; step++) {
        kernel.dispatch(hasParams ? { data, params: { step } } : { data }, { threads: THREADS });
      }
      // The last batch is submitted in a microtask.
      await null;
    },
    read: () => data.read(),
    destroy: () => engine.destroy(),
  };
}

async function prepareBare({ wgsl, hasParams }) {
  const device = await requestBareDevice();
  const module = device.createShaderModule({ code: wgsl });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const data = device.createBuffer({ size: 4 * THREADS, usage: STORAGE | COPY_SRC });
  const params = device.createBuffer({ size: 4, usage: UNIFORM | COPY_DST });
  const staging = device.createBuffer({ size: data.size, usage: MAP_READ | COPY_DST });
  const entries = (hasParams ? [data, params] : [data]).map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const words = new Uint32Array(1);
  return {
    run() {
      for (let step = 0; step < DISPATCHES; step++) {
        words[0] = step;
        if (hasParams) device.queue.writeBuffer(params, 0, words);
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(1);
        pass.end();
        device.queue.submit([encoder.finish()]);
      }
    },
    async read() {
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(data, 0, staging, 0, data.size);
      device.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ);
      const result = new Uint32Array(staging.getMappedRange().slice(0));
      staging.unmap();
      return result;
    },
    destroy: () => device.destroy(),
  };
}

/** Waits for the device after each run, and checks its sums. */
function entrantOf({ run, read }, { total }) {
  let runs = 0;
  return {
    run,
    async settle() {
      const expected = (++runs * total) % 2 ** 32;
      const wrong = (await read()).find((value) => value !== expected);
      if (wrong !== undefined) throw new Error(`A sum is ${wrong}, expected ${expected}.`);
    },
  };
}

async function measure(kind) {
  const contenders = [await prepareOurs(kind), await prepareBare(kind)];
  try {
    const [ours, theirs] = await race(
      contenders.map((contender) => entrantOf(contender, kind)),
      { milliseconds: 6000 },
    );
    return ratioCells(ours, theirs, TARGET);
  } finally {
    for (const { destroy } of contenders) destroy();
  }
}

export default {
  title: 'Small dispatches',
  caption:
    'Host time to issue and submit 1,000 dispatches of one workgroup, with recovery on. Bare WebGPU submits each one. ' +
    'The wait for the device is not counted.',
  columns: ['dispatches', 'backend', 'ours', 'bare WebGPU', 'ratio', 'target'],
  rows: ({ backends }) =>
    backends.includes('webgpu')
      ? KINDS.map((kind) => ({ labels: [kind.name, 'webgpu'], measure: () => measure(kind) }))
      : [],
};
