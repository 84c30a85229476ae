import { createEngine } from 'downlevel';
import step from './step.wgsl';

async function compute() {
  const engine = await createEngine({ backend: 'cpu' });
  const kernel = await engine.kernel(step);
  const positions = engine.buffer(new Float32Array(2));
  kernel.dispatch({ positions, params: { dt: 0.5, velocity: [2, 4] } }, { threads: 1 });
  return positions.read();
}

compute().then(String, String).then(postMessage);
