import { createEngine } from 'downlevel';

export async function histogram(code, data, range) {
  const engine = await createEngine();
  const kernel = await engine.kernel(code);

  const values = engine.buffer(data);
  const bins = engine.buffer(new Uint32Array(8));

  kernel.dispatch({ range, values, bins }, { workgroups: Math.ceil(data.length / 64) });

  const result = await bins.read();
  engine.destroy();
  return result;
}
