import { downlevel } from '../contenders/downlevel.mjs';
import { cooperativeJobs, gatherJobs } from '../jobs/index.mjs';
import { figure, inMilliseconds, verdict } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const TARGET = 10;
/** The reference is slow, so it gets a part of each job's usual work. */
const SCALE = 0.25;
const ARRAYS = ['Uint8Array', 'Uint16Array', 'Int32Array', 'Uint32Array', 'Float32Array', 'Float64Array'];
/** Smaller arrays are the interpreter's registers, whose size does not go with the data's. */
const LEAST_COUNTED_BYTES = 4200;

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
  const whole = job.create(SCALE);
  const work = { ...whole, dispatches: whole.dispatches.slice(0, 1) };
  const plain = await downlevel('cpu').prepare(job, work);
  const checked = await downlevel('cpu', { verify: true }).prepare(job, work);
  try {
    const [alone, both] = (await race([plain, checked], { milliseconds: 500 })).map(({ median }) => median);
    const outputs = await plain.run();
    const names = Object.values(work.dispatches[0].uses ?? Object.keys(work.resources));
    const dataBytes = names.reduce((sum, name) => sum + (outputs[name] ?? work.resources[name]).byteLength, 0);
    const memory = ((await allocatedBy(checked.run)) - (await allocatedBy(plain.run))) / dataBytes;
    const time = (both - alone) / alone;
    const times = [alone, both - alone].map(inMilliseconds);
    return [...times, figure(time), figure(memory), verdict(Math.max(time, memory), TARGET)];
  } finally {
    for (const entrant of [plain, checked]) entrant.destroy();
  }
}

export default {
  title: 'Checking',
  caption:
    'What `verify: true` adds to one dispatch of a job on `cpu`, against the time of that dispatch alone and the size of its data. ' +
    'Memory is every typed array of over 4 KiB that checking makes, its snapshots included.',
  columns: ['job', 'reference', 'checking', 'time ratio', 'memory ratio', 'target'],
  rows: ({ backends }) =>
    backends.includes('cpu')
      ? [...new Set([...gatherJobs, ...cooperativeJobs.keys()])].map((job) => ({
          labels: [job.name],
          measure: () => measure(job),
        }))
      : [],
};
