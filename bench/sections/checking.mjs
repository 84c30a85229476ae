import { createEngine } from 'downlevel';
import { cooperativeJobs, gatherJobs } from '../jobs/index.mjs';
import { figure, verdict } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const TARGET = 10;
/** The reference is slow, so it gets a part of each job's usual work. */
const SCALE = 0.25;
const ARRAYS = ['Uint8Array', 'Uint16Array', 'Int32Array', 'Uint32Array', 'Float32Array', 'Float64Array'];
/** Smaller arrays are the interpreter's registers, whose size does not go with the data's. */
const LEAST_COUNTED_BYTES = 4200;

async function prepare(job, { resources, zeroed = [], dispatches }, verify) {
  const engine = await createEngine({ backend: 'cpu', verify });
  const kernel = await engine.kernel(job.wgsl);
  const bindings = {};
  for (const [name, resource] of Object.entries(resources)) {
    bindings[name] = resource.format ? engine.texture(resource) : engine.buffer(resource);
  }
  const run = (some = dispatches) => {
    for (const name of zeroed) bindings[name].write(resources[name]);
    for (const { params, workgroups } of some)
      kernel.dispatch(params ? { ...bindings, params } : bindings, { workgroups });
    return engine.finish();
  };
  const sizes = await Promise.all(Object.values(bindings).map(async (binding) => (await binding.read()).byteLength));
  return { engine, run, dataBytes: sizes.reduce((sum, size) => sum + size) };
}

/** The bytes of all the large typed arrays that `work` makes, as if none were ever collected. */
async function allocatedBy(work) {
  const buffers = new Set();
  const note = (array) => (buffers.add(array.buffer), array);
  const originals = ARRAYS.map((name) => globalThis[name]);
  const shared = Object.getPrototypeOf(Uint8Array.prototype);
  const { slice } = shared;
  const construct = (Type, args) => (args[0] instanceof ArrayBuffer ? new Type(...args) : note(new Type(...args)));
  ARRAYS.forEach((name, i) => (globalThis[name] = new Proxy(originals[i], { construct })));
  shared.slice = function (...args) {
    return note(slice.apply(this, args));
  };
  try {
    await work();
  } finally {
    ARRAYS.forEach((name, i) => (globalThis[name] = originals[i]));
    shared.slice = slice;
  }
  return [...buffers].reduce((sum, { byteLength }) => sum + (byteLength < LEAST_COUNTED_BYTES ? 0 : byteLength), 0);
}

async function measure(job) {
  const work = job.create(SCALE);
  const [plain, checked] = [await prepare(job, work, false), await prepare(job, work, true)];
  try {
    const [alone, both] = (await race([plain, checked].map(({ run }) => ({ run: () => run() })))).map(
      ({ median }) => median,
    );
    const time = (both - alone) / alone;
    const memory = (await allocatedBy(() => checked.run(work.dispatches.slice(0, 1)))) / checked.dataBytes;
    return [
      `${figure(alone)} ms`,
      `${figure(both - alone)} ms`,
      figure(time),
      figure(memory),
      verdict(Math.max(time, memory), TARGET),
    ];
  } finally {
    for (const { engine } of [plain, checked]) engine.destroy();
  }
}

export default {
  title: 'Checking',
  caption:
    'What `verify: true` adds to a job on `cpu`, against the time of the job alone and the size of its data. ' +
    'Memory is every typed array of over 4 KiB that checking one dispatch makes, its snapshots included.',
  columns: ['job', 'reference', 'checking', 'time ratio', 'memory ratio', 'target'],
  rows: ({ backends }) =>
    backends.includes('cpu')
      ? [...new Set([...gatherJobs, ...cooperativeJobs.keys()])].map((job) => ({
          labels: [job.name],
          measure: () => measure(job),
        }))
      : [],
};
