import { createEngine, DownlevelError } from 'downlevel';
import 'downlevel/elements';
import { createNBody, figureEight } from 'downlevel/nbody';
import { createPhantom } from 'downlevel/phantom';
import { assertCrossCheck, crossCheck } from 'downlevel/testing';

const engine = await createEngine({ backend: ['webgl2', 'cpu'] });
const kernel = await engine.kernel('');
const data = engine.buffer(new Float32Array(4));
kernel.dispatch({ data, params: { dt: 0.01 } }, { threads: [2, 2] });
engine.view(document.body).draw((await createPhantom(engine)).render());
engine.on('mismatch', ({ binding, index }) => console.log(binding.length, index.toFixed()));

export const floats: Float32Array = await data.read();
export const words: Uint32Array = await data.read({ as: Uint32Array });
export const total: number = (await (await createNBody(engine, figureEight())).energy()).total;
export const doubled: Float32Array | undefined = (await crossCheck(() => data.read())).runs[0].result;
await assertCrossCheck({ wgsl: '', bindings: { data: [1] }, threads: 1 }, { profiles: ['old-mali'] });
export const state: string = document.createElement('downlevel-nbody').state;
export const lineOf = (error: unknown): number | undefined => (error instanceof DownlevelError ? error.line : 0);

// @ts-expect-error There is no such backend.
await createEngine({ backend: 'vulkan' });
// @ts-expect-error A read gives the array type that the buffer was made from.
export const bytes: Uint8Array = await data.read();
// @ts-expect-error A system needs its bodies.
await createNBody(engine, { dt: 1, softening: 0 });
