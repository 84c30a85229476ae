import { expect } from 'chai';
import { createNBody, discGalaxy, figureEight, plummerSphere } from '../../../src/kernels/nbody/index.js';
import { compilePairSum, dispatchPairSum } from '../../../src/kernels/nbody/pair-sum.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';

const METHODS = ['direct', 'tiled'];

const largestGap = (actual, expected) => Math.max(...Array.from(expected, (value, at) => Math.abs(actual[at] - value)));
const triple = (values, body) => Array.from(values.slice(3 * body, 3 * body + 3));

function accelerationsOf(positions, { masses, softening, G = 1 }) {
  return positions.map((coordinate, at) => {
    const own = triple(positions, Math.floor(at / 3));
    return masses.reduce((sum, mass, other) => {
      const squared = triple(positions, other).reduce((total, value, axis) => total + (value - own[axis]) ** 2, 0);
      if (squared === 0) return sum;
      return sum + (G * mass * (positions[3 * other + (at % 3)] - coordinate)) / (squared + softening ** 2) ** 1.5;
    }, 0);
  });
}

/** Kick-drift-kick in double precision. */
function plainLeapfrog(options, steps) {
  const advance = (values, rates, time) => values.map((value, at) => value + rates[at] * time);
  let [positions, velocities] = [Array.from(options.positions), Array.from(options.velocities)];
  for (let step = 0; step < steps; step++) {
    velocities = advance(velocities, accelerationsOf(positions, options), options.dt / 2);
    positions = advance(positions, velocities, options.dt);
    velocities = advance(velocities, accelerationsOf(positions, options), options.dt / 2);
  }
  return { positions, velocities };
}

function plainEnergy({ positions, velocities }, { masses, softening, G = 1 }) {
  let [kinetic, potential] = [0, 0];
  masses.forEach((mass, body) => {
    kinetic += (mass * Math.hypot(...triple(velocities, body)) ** 2) / 2;
    for (let other = 0; other < body; other++) {
      const gap = (axis) => positions[3 * body + axis] - positions[3 * other + axis];
      potential -= (G * mass * masses[other]) / Math.hypot(gap(0), gap(1), gap(2), softening);
    }
  });
  return { kinetic, potential };
}

/** Two bodies on a circular orbit about the origin, with a period of `steps` steps by Kepler's law. */
function circularPair({ heavy, light, distance, G }, steps) {
  const total = heavy + light;
  const rate = Math.sqrt((G * total) / distance ** 3);
  const [near, far] = [(-distance * light) / total, (distance * heavy) / total];
  return {
    positions: Float32Array.of(near, 0, 0, far, 0, 0),
    velocities: Float32Array.of(0, rate * near, 0, 0, rate * far, 0),
    masses: Float32Array.of(heavy, light),
    dt: (2 * Math.PI) / rate / steps,
    softening: 0,
    G,
  };
}

forEachBackend((backend) => {
  describe('N-body', () => {
    const context = useEngine({ backend });
    const made = [];
    afterEach(() => made.splice(0).forEach((system) => system.destroy()));

    async function create(options, steps = 0) {
      const system = await createNBody(context.engine, options);
      made.push(system);
      system.step(steps);
      return system;
    }

    for (const method of METHODS) {
      describe(method, () => {
        it('brings the figure eight back to its start after 1,000 steps', async () => {
          const start = { ...figureEight(), method };
          const system = await create(start, 1000);
          expect(largestGap((await system.read()).positions, start.positions)).to.be.below(1e-4);
          expect((await system.energy()).total).to.be.closeTo(-1.28714199, 1e-5);
          expect(system.time).to.be.closeTo(6.32591398, 1e-9);
        });

        // The step is halved because, with the preset's own, exact arithmetic is already 1.5e-4 out at this point.
        it('has the bodies of the figure eight change places after a third of the period', async () => {
          const start = { ...figureEight(), dt: 6.32591398 / 3 / 666, method };
          const swapped = [2, 0, 1].flatMap((body) => triple(start.positions, body));
          expect(largestGap((await (await create(start, 666)).read()).positions, swapped)).to.be.below(1e-4);
        });

        it("keeps Kepler's period, with a quarter of the error at half the step", async () => {
          async function errorAfterOrbit(steps) {
            const start = circularPair({ heavy: 3, light: 0.5, distance: 2, G: 0.7 }, steps);
            return largestGap((await (await create({ ...start, method }, steps)).read()).positions, start.positions);
          }
          const [coarse, fine] = [await errorAfterOrbit(50), await errorAfterOrbit(100)];
          expect(fine).to.be.below(0.02);
          expect(coarse / fine).to.be.closeTo(4, 0.1);
        });

        it('keeps a Plummer sphere in equilibrium', async () => {
          const system = await create({ ...plummerSphere({ count: 400, seed: 2 }), dt: 0.04, method });
          const before = system.energy();
          system.step(10);
          const [energy, { positions }] = await Promise.all([system.energy(), system.read()]);
          const radii = Array.from({ length: 400 }, (_, body) => Math.hypot(...triple(positions, body)));
          expect(energy.total).to.be.closeTo(-0.25, 0.05);
          expect(energy.kinetic).to.be.closeTo(0.25, 0.025);
          expect(energy.total).to.be.closeTo((await before).total, 1e-3);
          expect(radii.sort((a, b) => a - b)[200]).to.be.closeTo(0.7686, 0.08);
        });

        for (const count of [1, 2, 64, 65, 131]) {
          it(`agrees with plain JavaScript on ${count} bodies`, async () => {
            const start = { ...discGalaxy({ count, seed: count }), G: 1.5, method };
            start.velocities[0] += 0.25;
            const system = await create(start, 2);
            const [state, energy] = await Promise.all([system.read(), system.energy()]);
            const expected = plainLeapfrog(start, 2);
            expect(largestGap(state.positions, expected.positions)).to.be.below(1e-6);
            expect(largestGap(state.velocities, expected.velocities)).to.be.below(3e-6);
            const { kinetic, potential } = plainEnergy(expected, start);
            expect(energy.kinetic).to.be.closeTo(kinetic, 1e-6);
            expect(energy.potential).to.be.closeTo(potential, 1e-6);
            expect(system).to.include({ count, method, workgroupSize: 64 });
          });
        }

        for (const softening of [0, 1e-15]) {
          it(`lets coincident bodies fall together, with a softening of ${softening}`, async () => {
            const positions = Float32Array.of(1, 0, 0, 1, 0, 0, 0, 0, 0);
            const masses = Float32Array.of(1, 2, 3);
            const start = { positions, velocities: new Float32Array(9), masses, dt: 0.01, softening, method };
            const system = await create(start, 3);
            expect(largestGap((await system.read()).velocities, plainLeapfrog(start, 3).velocities)).to.be.below(1e-6);
            expect((await system.energy()).total).to.be.finite;
          });
        }

        it('takes the Earth round the Sun in SI units', async () => {
          const earth = { heavy: 1.989e30, light: 5.972e24, distance: 1.496e11, G: 6.674e-11 };
          const system = await create({ ...circularPair(earth, 200), method }, 50);
          expect((await system.read()).positions[4] / earth.distance).to.be.closeTo(1, 1e-3);
          const binding = (-earth.G * earth.heavy * earth.light) / (2 * earth.distance);
          expect((await system.energy()).total / binding).to.be.closeTo(1, 1e-4);
        });
      });
    }

    // A whole system of this size would take minutes on a software GPU, so only body 0 gets its sum.
    for (const entryPoint of [...METHODS, 'measure']) {
      it(`sums over more bodies than a driver may loop for, in ${entryPoint}`, async () => {
        const { engine } = context;
        const sources = 66_001;
        const data = new Float32Array(4 * sources);
        for (let body = 1; body < sources; body++) data.set([1, 0, 0, 1], 4 * body);
        const buffers = { bodies: engine.buffer(data), sums: engine.buffer(Float32Array.of(9, 9, 9, 9)) };
        made.push(...Object.values(buffers));
        const sum = await compilePairSum(engine, entryPoint, 32);
        dispatchPairSum(sum, { softeningSquared: 0, G: 1 }, { buffers, targets: 1, sources });
        const expected = entryPoint === 'measure' ? [9, 9, 9, 9 + sources - 1] : [sources - 1, 0, 0, 0];
        expect(largestGap(await buffers.sums.read(), expected)).to.be.below(0.5);
      });
    }

    it('chooses a method by timing, and leaves the bodies as they were', async () => {
      const start = plummerSphere({ count: 100 });
      const system = await create(start);
      expect(system.method).to.be.oneOf(METHODS);
      expect(system.workgroupSize).to.be.oneOf([32, 64, 128, 256]);
      expect(await system.read()).to.deep.equal({ positions: start.positions, velocities: start.velocities });
      system.step();
      expect(largestGap((await system.read()).velocities, plainLeapfrog(start, 1).velocities)).to.be.below(1e-6);
    });

    it('takes the same path however steps are batched and whatever is read between them', async () => {
      const start = { ...plummerSphere({ count: 20 }), method: 'direct' };
      const [batched, watched] = [await create(start, 4), await create(start)];
      for (let step = 0; step < 4; step++) {
        watched.step();
        await Promise.all([watched.read(), watched.energy()]);
      }
      expect(await watched.read()).to.deep.equal(await batched.read());
    });

    it('draws its bodies as points', async () => {
      const element = document.body.appendChild(document.createElement('div'));
      element.style.cssText = 'width: 40px; height: 40px';
      const view = context.engine.view(element, { maxPixelRatio: 1 });
      const [positions, velocities] = [Float32Array.of(0, 0, 0.5), Float32Array.of(1, 1, 0)];
      const system = await create({ positions, velocities, masses: [7], dt: 0.5, softening: 0, method: 'direct' }, 1);
      const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
      view.points(system.bodies, { count: 1, stride: 16, components: 3, matrix, size: 6, color: [1, 0, 0, 1] });
      const picture = await view.read();
      view.destroy();
      element.remove();
      const redAt = (x, y) => picture[4 * (40 * y + x)];
      expect([redAt(30, 10), redAt(20, 20)]).to.deep.equal([255, 0]);
    });
  });

  describe('N-body in test mode', () => {
    const context = useEngine({ backend, verify: true });

    for (const method of METHODS) {
      it(`raises no false alarm with ${method}`, async () => {
        const alarms = [];
        const stops = ['mismatch', 'hazard'].map((event) => context.engine.on(event, (alarm) => alarms.push(alarm)));
        for (const start of [discGalaxy({ count: 150 }), figureEight()]) {
          const system = await createNBody(context.engine, { ...start, method });
          system.step(3);
          expect((await system.energy()).total).to.be.below(0);
          system.destroy();
        }
        await context.engine.finish();
        stops.forEach((stop) => stop());
        expect(alarms).to.deep.equal([]);
      });
    }
  });
});
