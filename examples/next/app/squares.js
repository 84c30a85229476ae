import { createEngine } from 'downlevel';

const SQUARES = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] = id.x * id.x; }`;

/** Runs on the server and in the browser alike. */
export async function squares(count) {
  const engine = await createEngine();
  try {
    const data = engine.buffer(new Uint32Array(count));
    (await engine.kernel(SQUARES)).dispatch({ data }, { threads: count });
    return `${await data.read()} on ${engine.backend}`;
  } finally {
    engine.destroy();
  }
}
