// The page's side of built.test.mjs.
import { createEngine } from '../../../src/index.js';
import { createSort } from '../../../src/kernels/primitives/index.js';
import { cases } from '../../cases/index.mjs';
import { runCase } from '../../cases/run-case.mjs';
import { ADD_ONE, floats, PAINT } from '../../support/engine.mjs';

const ONE_CASE_IN = 5;

async function withEngine(options, use) {
  const engine = await createEngine(options);
  try {
    return await use(engine);
  } finally {
    engine.destroy();
  }
}

export async function observedAttributes() {
  await import('../../../src/embed/elements/index.js');
  return ['nbody', 'phantom', 'shader'].flatMap((name) => customElements.get(`downlevel-${name}`).observedAttributes);
}

export const errorsOf = (sources) =>
  withEngine({ backend: 'cpu' }, async (engine) => {
    const errors = [];
    for (const source of sources) errors.push(await engine.kernel(source).catch((error) => error));
    return errors.map(({ code, message, line, column }) => ({ code, message, line, column }));
  });

export const failedCases = (backend) =>
  withEngine({ backend }, async (engine) => {
    const failed = [];
    const sample = Object.values(cases).flatMap((group) => group.filter((_, i) => i % ONE_CASE_IN === 0));
    for (const each of sample) failed.push(...(await runCase(engine, each)).map((text) => `${each.name}: ${text}`));
    return failed;
  });

export const explained = (backend) =>
  withEngine({ backend }, async (engine) => (await engine.kernel(ADD_ONE)).explain().passes);

export const sorted = (backend, values) =>
  withEngine({ backend }, async (engine) => {
    const keys = engine.buffer(Uint32Array.from(values));
    (await createSort(engine, { type: 'u32' })).dispatch({ keys });
    return [...(await keys.read())];
  });

export const drawnPixel = (backend) =>
  withEngine({ backend }, async (engine) => {
    const element = document.body.appendChild(document.createElement('div'));
    element.style.cssText = 'width: 1px; height: 1px';
    const view = engine.view(element, { maxPixelRatio: 1 });
    const image = engine.texture({ width: 1, height: 1, format: 'rgba8unorm' });
    (await engine.kernel(PAINT)).dispatch({ image, color: [1, 0, 0.2, 1] }, { threads: 1 });
    view.draw(image);
    return [...(await view.read())];
  });

export const hazardKinds = (backend) =>
  withEngine({ backend, verify: true }, async (engine) => {
    const kinds = [];
    engine.on('hazard', ({ kind }) => kinds.push(kind));
    engine.on('error', () => {});
    const kernel = await engine.kernel(ADD_ONE.replace('data[id.x] += 1', 'data[0] = f32(id.x)'));
    kernel.dispatch({ data: engine.buffer(4) }, { threads: 64 });
    await engine.finish().catch(() => {});
    return kinds;
  });

/** Gives a function that loses the next device or context to be made. */
function trapDevice(backend) {
  const [{ prototype }, method] =
    backend === 'webgpu' ? [GPUDevice, 'createBuffer'] : [WebGL2RenderingContext, 'createTexture'];
  const original = prototype[method];
  let lose;
  prototype[method] = function (...args) {
    prototype[method] = original;
    lose = () => (backend === 'webgpu' ? this.destroy() : this.getExtension('WEBGL_lose_context').loseContext());
    return original.apply(this, args);
  };
  return () => lose();
}

export function countThroughLoss(backend) {
  const lose = trapDevice(backend);
  return withEngine({ backend }, async (engine) => {
    let losses = 0;
    engine.on('lost', () => losses++);
    const kernel = await engine.kernel(ADD_ONE);
    const data = engine.buffer(floats(1));
    kernel.dispatch({ data }, { threads: 1 });
    await engine.finish();
    lose();
    kernel.dispatch({ data }, { threads: 1 });
    return { count: (await data.read())[0], losses };
  });
}

export const countOnWorkers = (threads, rounds) =>
  withEngine({ backend: 'wasm' }, async (engine) => {
    const kernel = await engine.kernel(ADD_ONE);
    const data = engine.buffer(new Float32Array(threads));
    for (let round = 0; round < rounds; round++) {
      kernel.dispatch({ data }, { threads });
      await engine.finish();
    }
    const sum = (await data.read()).reduce((total, each) => total + each);
    return { sum, isThreaded: / threads /.test(kernel.explain().passes[0].name), cores: navigator.hardwareConcurrency };
  });
