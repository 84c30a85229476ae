// A visitor's first moments. This runs in a new frame, where nothing of the library is loaded yet.

const ADD_ONE = `@group(0) @binding(0) var<storage, read_write> data: array<f32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`;

/** Gives the milliseconds from the start to the import, to the engine and to the result. */
export async function timeFirstResult(backend) {
  const start = performance.now();
  const { createEngine } = await import('downlevel');
  const imported = performance.now() - start;
  const engine = await createEngine({ backend });
  const created = performance.now() - start;
  try {
    const data = engine.buffer(new Float32Array([1, 2, 3]));
    (await engine.kernel(ADD_ONE)).dispatch({ data }, { threads: 3 });
    const result = await data.read();
    if (result.join() !== '2,3,4') throw new Error(`The first result was ${result}.`);
    return { imported, created, finished: performance.now() - start };
  } finally {
    engine.destroy();
  }
}
