// The fast method over ten time units of a Plummer sphere: too long for `npm test`.
import { createEngine } from '../src/index.js';
import { createNBody, plummerSphere } from '../src/kernels/nbody/index.js';
import { command } from './lib/command.mjs';

const DURATION = 10;
const LIMITS = { energy: 0.01, radius: 0.05 };

/** About the centre of mass. All the masses are equal. */
function halfMassRadius({ positions }) {
  const count = positions.length / 3;
  const centre = [0, 0, 0];
  positions.forEach((coordinate, at) => (centre[at % 3] += coordinate / count));
  const radiusOf = (_, body) => Math.hypot(...centre.map((mean, axis) => positions[3 * body + axis] - mean));
  return Float64Array.from({ length: count }, radiusOf).sort()[count >> 1];
}

const percent = (part) => `${(100 * part).toFixed(3)}%`;

await command(
  {
    usage: 'npm run test:energy -- [--count N] [--backend wasm|cpu]',
    options: { count: { type: 'string', default: '16384' }, backend: { type: 'string', default: 'wasm' } },
  },
  async ({ count, backend }) => {
    const engine = await createEngine({ backend });
    try {
      const options = { ...plummerSphere({ count: Number(count) }), dt: 1 / 32, method: 'fast' };
      const system = await createNBody(engine, options);
      const measure = async () => ({
        energy: (await system.energy()).total,
        radius: halfMassRadius(await system.read()),
      });
      const first = await measure();
      const worst = { energy: 0, radius: 0 };
      for (let time = 1; time <= DURATION; time++) {
        system.step(Math.round(1 / options.dt));
        const now = await measure();
        for (const name in worst) worst[name] = Math.max(worst[name], Math.abs(now[name] / first[name] - 1));
        console.log(`t = ${time}: energy ${now.energy.toFixed(6)}, half-mass radius ${now.radius.toFixed(4)}`);
      }
      for (const name in worst) {
        console.log(`The ${name} changed by at most ${percent(worst[name])}; the limit is ${percent(LIMITS[name])}.`);
      }
      return Object.keys(LIMITS).every((name) => worst[name] <= LIMITS[name]);
    } finally {
      engine.destroy();
    }
  },
);
