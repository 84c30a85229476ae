// Runs a kernel that is long enough to share, and says how. The engine is left open on purpose.
import { forced } from '../../../src/backends/wasm/abilities.js';
import { createEngine } from '../../../src/index.js';

export async function visit(mode) {
  forced.mode = mode;
  const engine = await createEngine({ backend: ['wasm', 'cpu'] });
  const kernel = await engine.kernel(`
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += id.x; }`);
  const data = engine.buffer(new Uint32Array(100_000).fill(1));
  kernel.dispatch({ data }, { threads: 100_000 });
  const right = (await data.read()).every((value, i) => value === i + 1);
  return { right, backend: engine.backend, report: JSON.stringify(engine.report) };
}
