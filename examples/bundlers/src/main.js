import { createEngine } from 'downlevel';
import step from './step.wgsl';

async function main() {
  const engine = await createEngine();
  const kernel = await engine.kernel(step);
  const positions = engine.buffer(new Float32Array([0, 0, 10, 10]));
  // Misspell a name, or give `velocity` three numbers, and `npm run typecheck` fails.
  kernel.dispatch({ positions, params: { dt: 0.5, velocity: [2, 4] } }, { threads: 2 });
  document.querySelector('output')?.append(String(await positions.read()));
}

main();
