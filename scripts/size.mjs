// Runs a kernel from the built package in a browser, and adds up what the page fetched.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { command } from './lib/command.mjs';
import { markdownTable } from './lib/markdown.mjs';
import { openPage } from './lib/page.mjs';
import { readFolder, root } from './lib/paths.mjs';

const VISITS = [
  { name: 'webgpu', setup: 'swiftshader', backend: 'webgpu', budget: 45_000 },
  { name: 'webgl2', setup: 'swiftshader', backend: 'webgl2', budget: 70_000 },
  // These set-ups draw in software, which 'auto' would pass over for wasm.
  { name: 'webgl2, after no WebGPU adapter', setup: 'no-webgpu', backend: ['webgpu', 'webgl2'], budget: 70_000 },
  { name: 'wasm', setup: 'no-gpu', backend: 'wasm' },
  { name: 'cpu', setup: 'no-gpu', backend: 'cpu' },
];

// Both turn [1, 2, 3] into [2, 3, 4]. The second needs whatever a backend loads only for harder kernels.
const KERNELS = {
  simple: `
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(3)
    fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`,
  'barriers and atomics': `
    @group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;
    var<workgroup> places: array<u32, 3>;
    @compute @workgroup_size(3)
    fn main(@builtin(local_invocation_index) local: u32) {
      places[local] = atomicLoad(&data[local]) - 1;
      workgroupBarrier();
      storageBarrier();
      atomicAdd(&data[places[2 - local]], 1u);
    }`,
};

async function runKernel([backend, source]) {
  const { createEngine } = await import('/index.js');
  const engine = await createEngine({ backend });
  const data = engine.buffer(new Uint32Array([1, 2, 3]));
  (await engine.kernel(source)).dispatch({ data }, { workgroups: 1 });
  const result = String(await data.read());
  engine.destroy();
  if (result !== '2,3,4') throw new Error(`The kernel gave ${result} on ${backend}.`);
}

/** The paths that the page has fetched after each kernel in turn. */
async function visit(files, { setup, backend }) {
  const { page, close } = await openPage(files, { setup, onConsole() {} });
  const fetched = new Set();
  page.on('request', (request) => fetched.add(new URL(request.url()).pathname));
  try {
    const results = [];
    for (const source of Object.values(KERNELS)) {
      await page.evaluate(runKernel, [backend, source]);
      results.push([...fetched].filter((path) => files.has(path)));
    }
    return results;
  } finally {
    await close();
  }
}

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

await command({ usage: 'npm run size' }, async () => {
  const files = readFolder(join(root, 'dist'), (path) => path.endsWith('.js'));
  const sizeOf = (path) => gzipSync(files.get(path), { level: 9 }).length;
  const users = new Map([...files.keys()].map((path) => [path, []]));
  const rows = [];
  for (const { name, budget, ...options } of VISITS) {
    const results = await visit(files, options);
    results.at(-1).forEach((path) => users.get(path).push([options.backend].flat().join(' then ')));
    const totals = results.map((paths) => paths.reduce((total, path) => total + sizeOf(path), 0));
    const verdict = budget ? `${kilobytes(budget)}: ${Math.max(...totals) <= budget ? 'met' : 'missed'}` : '';
    rows.push([name, ...totals.map(kilobytes), verdict]);
  }
  const chunks = [...users].map(([path, backends]) => [path.slice(1), kilobytes(sizeOf(path)), backends.join(', ')]);
  console.log(markdownTable(['file', 'gzipped', 'fetched on'], chunks));
  console.log('\nTo run one kernel, minified and gzipped:\n');
  console.log(markdownTable(['backend', ...Object.keys(KERNELS), 'budget'], rows));
  return true;
});
