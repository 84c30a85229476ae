// Must pass `tsc`, so each line after a @ts-expect-error must fail it.
import { createEngine, type BindingsOf, type Kernel } from 'downlevel';
import step from './step.wgsl';

const engine = await createEngine();
const size = { threads: 1 };
const data = engine.buffer(new Float32Array(4));
const unsized: number[] = [0, 0, 0];
const params = {
  dt: 1,
  turn: new Float32Array(4),
  lights: [1, 2].map((power) => ({ place: unsized, power })),
  corners: [0, 0, 0, 0, 1, 1, 1, 1],
};

const advance = await engine.kernel(step, { entryPoint: 'advance', constants: { size: 64, 7: 2 } });
advance.dispatch({ data, params }, size);
advance.dispatch({ data: data.range(0), params: data, level: 0 }, size);
advance.dispatch({ data, params: { ...params, turn: [1, 0, 0, 1], corners: [unsized, [1, 1, 1, 1]] } }, size);
// @ts-expect-error A wrong name.
advance.dispatch({ data, params, date: data }, size);
// @ts-expect-error A missing binding.
advance.dispatch({ data }, size);
// @ts-expect-error Storage takes no plain value.
advance.dispatch({ data: [1], params }, size);
// @ts-expect-error A wrong member.
advance.dispatch({ data, params: { ...params, td: 1 } }, size);
// @ts-expect-error Missing members.
advance.dispatch({ data, params: { dt: 1 } }, size);
// @ts-expect-error A list for a scalar.
advance.dispatch({ data, params: { ...params, dt: [1] } }, size);
// @ts-expect-error A matrix of the wrong length.
advance.dispatch({ data, params: { ...params, turn: [1, 0, 0] } }, size);
// @ts-expect-error An array of the wrong length.
advance.dispatch({ data, params: { ...params, lights: [params.lights[0]] } }, size);

const paint: Kernel<BindingsOf<typeof step, 'paint'>> = await engine.kernel(step, { entryPoint: 'paint' });
const image = engine.texture({ width: 1, format: 'rgba8unorm' });
const photo = engine.texture({ width: 1, format: 'r32float' });
const lens = engine.sampler();
paint.dispatch({ image, photo, lens, level: 0 }, size);
// @ts-expect-error A wrong format.
paint.dispatch({ image: photo, photo, lens, level: 0 }, size);
// @ts-expect-error The other entry point's bindings.
paint.dispatch({ data, params }, size);
// @ts-expect-error A wrong entry point.
await engine.kernel(step, { entryPoint: 'pant' });
// @ts-expect-error A wrong override.
await engine.kernel(step, { entryPoint: 'advance', constants: { sise: 64 } });

// Without types, anything goes.
export const loose: Kernel = advance;
for (const kernel of [
  await engine.kernel(`${step}\n`, { entryPoint: 'any', constants: { any: 1 } }),
  await engine.kernel(JSON.parse('""'), { entryPoint: String(1) }),
]) {
  kernel.dispatch({ anything: data }, size);
}
