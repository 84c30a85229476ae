import { expect } from 'chai';
import { createNBody, figureEight, plummerSphere, suggestSettings } from '../../../src/kernels/nbody/index.js';
import { useEngine } from '../../support/backends.mjs';
import { createAtRest, forceErrors, quantile, thinDisc, unsoftenedPlummer } from '../../support/gravity.mjs';

describe('N-body on many bodies', () => {
  const context = useEngine({ backend: 'wasm' });

  async function errorsOf(bodies, options, method) {
    const system = await createAtRest(context.engine, bodies, options);
    expect(system.method).to.equal(method);
    system.step();
    const errors = await forceErrors(system, bodies, 100);
    system.destroy();
    return errors;
  }

  it('takes the fast method unasked, and walks a forest that needs several dispatches', async () => {
    const errors = await errorsOf(unsoftenedPlummer(131_073), { method: undefined, accuracy: 0.05 }, 'fast');
    expect(quantile(errors, 0.5)).to.be.below(0.05);
  });

  it('keeps the median error below the accuracy asked for, and not far below', async () => {
    for (const accuracy of [0.05, 0.002]) {
      const errors = await errorsOf(thinDisc(4000), { accuracy }, 'fast');
      expect(quantile(errors, 0.5)).to.be.within(accuracy / 10, accuracy);
    }
  });

  it('sums directly where a mass is negative', async () => {
    const { method, destroy } = await createAtRest(
      context.engine,
      { positions: new Float32Array(3 * 70_000), masses: new Float32Array(70_000).fill(-1), softening: 0 },
      { method: undefined },
    );
    destroy();
    expect(method).to.be.oneOf(['direct', 'tiled']);
  });

  it('suggests settings that keep the energy, in any units', async () => {
    for (const { positions, velocities, masses } of [figureEight(), plummerSphere({ count: 500 })]) {
      const bodies = { positions: positions.map((value) => value * 1e9), velocities, masses, G: 1e9 };
      const system = await createNBody(context.engine, { ...bodies, ...suggestSettings(bodies), method: 'fast' });
      const first = await system.energy();
      system.step(50);
      expect(system.time).to.be.within(2e8, 2e9);
      expect((await system.energy()).total / first.total).to.be.closeTo(1, 0.005);
      system.destroy();
    }
  });
});
