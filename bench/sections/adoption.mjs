import { createEngine } from 'downlevel';
import { requestBareDevice } from '../lib/devices.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const STEPS = 50;
const PARTICLES = 65_536;
const SOURCE = `
  @group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`;

async function openSite(backend) {
  if (backend === 'webgl2') return { context: new OffscreenCanvas(1, 1).getContext('webgl2') };
  return { device: await requestBareDevice() };
}

async function prepare(options, shares) {
  const engine = await createEngine({ ...options, recover: false });
  const kernel = await engine.kernel(SOURCE);
  const data = engine.buffer(new Float32Array(4 * PARTICLES));
  const shared = shares ? engine.share(data) : undefined;
  let runs = 0;
  return {
    async run() {
      for (let step = 0; step < STEPS; step++) {
        kernel.dispatch({ data }, { threads: PARTICLES });
        void shared?.update();
      }
      await engine.finish();
    },
    async settle() {
      const expected = ++runs * STEPS;
      if ((await data.read()).some((value) => value !== expected)) throw new Error(`A sum is not ${expected}.`);
    },
    destroy: () => engine.destroy(),
  };
}

async function measure(backend, shares) {
  const site = await openSite(backend);
  const contenders = [await prepare({ backend, ...site }, shares), await prepare({ backend }, false)];
  try {
    return ratioCells(...(await race(contenders, { milliseconds: 4000 })));
  } finally {
    for (const { destroy } of contenders) destroy();
    site.device?.destroy();
    site.context?.getExtension('WEBGL_lose_context').loseContext();
  }
}

export default {
  title: 'Adoption',
  caption:
    "Fifty light steps over 65,536 particles, on a site's device or context and on the engine's own. " +
    'Sharing copies the particles after each step.',
  columns: ['work', 'backend', 'adopted', 'own', 'ratio'],
  rows: ({ backends }) =>
    backends
      .filter((backend) => backend.startsWith('web'))
      .flatMap((backend) =>
        [false, true].map((shares) => ({
          labels: [shares ? 'steps and sharing' : 'steps', backend],
          measure: () => measure(backend, shares),
        })),
      ),
};
