import { createEngine } from 'downlevel';

// Enough work for a backend to start its threads.
const COUNT = 1_000_000;

const engine = await createEngine();
const kernel = await engine.kernel(`
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] = id.x + 1; }`);
const data = engine.buffer(new Uint32Array(COUNT));
kernel.dispatch({ data }, { threads: COUNT });
console.log((await data.read())[COUNT - 1]);
