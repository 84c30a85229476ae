import { expect } from 'chai';
import { createNBody, plummerSphere } from '../../../src/kernels/nbody/index.js';
import { assertCrossCheck } from '../../../src/testing/index.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import {
  createAtRest,
  exactField,
  farClumps,
  forceErrors,
  quantile,
  thinDisc,
  unsoftenedPlummer,
} from '../../support/gravity.mjs';

/** Each changes an unsoftened Plummer sphere. */
const HARD_CASES = {
  'half the bodies in one place': ({ positions }) => positions.fill(0.25, positions.length / 2),
  'every body in one place': ({ positions }) => positions.fill(-3),
  'one far outlier': ({ positions }) => positions.set([1e12, -3e11, 7e10], 30),
  'massless tracers': ({ masses }) => masses.forEach((_, body) => body % 10 && (masses[body] = 0)),
  'one mass among tracers': ({ masses }) => masses.fill(0, 1),
  'masses that differ by a million': ({ masses }) => masses.forEach((_, body) => body % 50 || (masses[body] *= 1e6)),
  'light pairs, close together, among heavy bodies'({ positions, masses }) {
    for (let body = 0; body < masses.length; body += 3) {
      masses[body] *= 1e6;
      positions.copyWithin(3 * body + 6, 3 * body + 3, 3 * body + 6)[3 * body + 6] += 1e-5;
    }
  },
  'bodies on a line': ({ positions }) => positions.forEach((_, at) => at % 3 && (positions[at] = 1)),
  'SI units'(bodies) {
    bodies.positions.forEach((value, at) => (bodies.positions[at] = value * 1e15));
    bodies.masses.fill(2e30);
    bodies.G = 6.674e-11;
  },
};

forEachBackend((backend) => {
  describe("N-body's fast method", () => {
    const context = useEngine({ backend });
    // The other backends are slow where the tests run. The benchmark checks their forces at full size.
    const count = backend === 'wasm' ? 5000 : 700;
    const made = [];
    afterEach(() => made.splice(0).forEach((system) => system.destroy()));

    async function stepOnce(bodies, options) {
      const system = await createAtRest(context.engine, bodies, options);
      made.push(system);
      system.step();
      return system;
    }

    for (const makeBodies of [unsoftenedPlummer, thinDisc, farClumps]) {
      it(`is within 1% at the median and 5% at the 99th percentile on ${makeBodies.name}`, async () => {
        const bodies = makeBodies(count);
        const errors = await forceErrors(await stepOnce(bodies), bodies, 500);
        expect(quantile(errors, 0.5)).to.be.within(1e-4, 0.01);
        expect(quantile(errors, 0.99)).to.be.below(0.05);
      });
    }

    it('is within 1% at the median when the softening is as large as the system', async () => {
      for (const bodies of [
        { ...unsoftenedPlummer(count), softening: 1 },
        { ...farClumps(count), softening: 0.3 },
      ]) {
        expect(quantile(await forceErrors(await stepOnce(bodies), bodies, 200), 0.5)).to.be.below(0.01);
      }
    });

    for (const [name, change] of Object.entries(HARD_CASES)) {
      it(`gives every body its force with ${name}`, async () => {
        const bodies = unsoftenedPlummer(300);
        change(bodies);
        const system = await stepOnce(bodies);
        const errors = await forceErrors(system, bodies);
        expect(quantile(errors, 0.5)).to.be.below(0.01);
        expect(Math.max(...errors)).to.be.below(0.05);
        const potential = bodies.masses.reduce(
          (sum, mass, body) => sum - (mass * exactField(bodies, body).depth) / 2,
          0,
        );
        expect((await system.energy()).potential).to.be.closeTo(potential, 0.005 * Math.abs(potential));
      });
    }

    it('nears the exact sum at its finest accuracy, for counts around each size of tree', async () => {
      for (const size of [1, 2, 5, 32, 33, 128, 129]) {
        const bodies = { ...unsoftenedPlummer(size), softening: 0.05, G: -2 };
        const errors = await forceErrors(await stepOnce(bodies, { accuracy: 0.0001 }), bodies);
        expect(Math.max(...errors), `${size} bodies`).to.be.below(1e-4);
      }
    });

    it('takes the same path however steps are batched and whatever is read between them', async () => {
      const start = { ...plummerSphere({ count: 100 }), method: 'fast' };
      const [batched, watched] = await Promise.all([0, 1].map(() => createNBody(context.engine, start)));
      made.push(batched, watched);
      batched.step(2);
      for (let step = 0; step < 2; step++) {
        await Promise.all([watched.read(), watched.energy()]);
        watched.step();
      }
      expect(await watched.read()).to.deep.equal(await batched.read());
    });

    it('raises no false alarm in test mode', async () => {
      async function measure(engine) {
        const system = await createNBody(engine, { ...plummerSphere({ count: 40 }), method: 'fast' });
        expect((await system.energy()).total).to.be.below(0);
      }
      await assertCrossCheck(measure, { backends: [backend] });
    });
  });
});

forEachBackend(
  (backend) => {
    const context = useEngine({ backend, recover: false });

    it("N-body's fast method reads nothing back to take a step", async () => {
      const { prototype } = WebGL2RenderingContext;
      const { readPixels } = prototype;
      let reads = 0;
      const system = await createNBody(context.engine, { ...plummerSphere({ count: 300 }), method: 'fast' });
      prototype.readPixels = function (...args) {
        reads++;
        readPixels.apply(this, args);
      };
      try {
        system.step(2);
        await context.engine.finish();
        expect(reads).to.equal(0);
        await system.read();
        expect(reads, 'a read is seen').to.be.above(0);
      } finally {
        prototype.readPixels = readPixels;
      }
    });
  },
  ['webgl2'],
);
