import { createEngine } from 'downlevel';
import { createNBody } from 'downlevel/nbody';
import { createPhantom } from 'downlevel/phantom';

const engine = await createEngine({ verify: true });
const addOne = await engine.kernel(`
  @group(0) @binding(0) var<storage, read_write> data: array<f32>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`);
const data = engine.buffer(new Float32Array([1, 2, 3]));
addOne.dispatch({ data }, { threads: 3 });

// Two halves of a unit mass, a unit apart, change places after a time of π.
const system = await createNBody(engine, {
  positions: new Float32Array([0.5, 0, 0, -0.5, 0, 0]),
  velocities: new Float32Array([0, 0.5, 0, 0, -0.5, 0]),
  masses: new Float32Array([0.5, 0.5]),
  dt: Math.PI / 200,
  softening: 0,
  method: 'tiled',
});
system.step(200);

// A ball that stays put lights its own centre more than once.
const phantom = await createPhantom(engine, { width: 1, height: 1, motion: () => [0, 0] });
phantom.step();
phantom.step();

const added = [...(await data.read())];
const halfOrbit = [...(await system.read()).positions];
const centre = [...(await phantom.render().read())];
await engine.finish();
engine.destroy();
console.log(JSON.stringify({ added, halfOrbit, centre }));
