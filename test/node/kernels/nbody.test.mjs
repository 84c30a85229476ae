import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import * as nbody from '../../../src/kernels/nbody/index.js';
import { useEngine } from '../../support/backends.mjs';

const { collidingGalaxies, createNBody, discGalaxy, figureEight, plummerSphere } = nbody;

const triple = (values, body) => Array.from(values.subarray(3 * body, 3 * body + 3));
const failure = (promise) =>
  promise.then(
    () => expect.fail('It did not reject.'),
    (error) => error,
  );

describe('N-body presets', () => {
  for (const preset of [plummerSphere, discGalaxy, collidingGalaxies]) {
    it(`${preset.name} depends on its seed alone`, () => {
      expect(preset({ count: 50, seed: 7 })).to.deep.equal(preset({ count: 50, seed: 7 }));
      expect(preset({ count: 50, seed: 7 }).positions).to.not.deep.equal(preset({ count: 50, seed: 8 }).positions);
    });

    it(`${preset.name} has any count of bodies, with their centre of mass at rest at the origin`, () => {
      for (const count of [2, 3, 101]) {
        const { positions, velocities, masses } = preset({ count });
        expect([positions.length, velocities.length, masses.length]).to.deep.equal([3 * count, 3 * count, count]);
        for (const values of [positions, velocities]) {
          const moment = (axis) => masses.reduce((sum, mass, body) => sum + mass * values[3 * body + axis], 0);
          expect(Math.hypot(moment(0), moment(1), moment(2))).to.be.below(1e-6);
        }
      }
    });

    it(`${preset.name} refuses a bad count or seed`, () => {
      expect(() => preset({ count: 0 })).to.throw(DownlevelError, /count must be a whole number/);
      expect(() => preset({ seed: 0.5 })).to.throw(DownlevelError, /seed must be a whole number/);
      expect(() => preset(100)).to.throw(DownlevelError, /must be an object/);
    });
  }

  it('plummerSphere has the energies and half-mass radius of Hénon units', () => {
    const count = 3000;
    const { positions, velocities } = plummerSphere({ count });
    const points = Array.from({ length: count }, (_, body) => triple(positions, body));
    let potential = 0;
    points.forEach(([x, y, z], body) => {
      for (let other = 0; other < body; other++) {
        potential -= 1 / Math.hypot(x - points[other][0], y - points[other][1], z - points[other][2]) / count ** 2;
      }
    });
    expect(velocities.reduce((sum, value) => sum + value ** 2 / 2 / count, 0)).to.be.closeTo(0.25, 0.01);
    expect(potential).to.be.closeTo(-0.5, 0.02);
    expect(points.map((point) => Math.hypot(...point)).sort((a, b) => a - b)[count / 2]).to.be.closeTo(0.7686, 0.03);
  });

  it('collidingGalaxies has its cores where the manual says', () => {
    const { masses } = collidingGalaxies({ count: 101 });
    expect([...masses.keys()].filter((body) => masses[body] === 1)).to.deep.equal([0, 51]);
  });
});

describe('createNBody', () => {
  const context = useEngine({ backend: 'cpu' });
  const create = (changes) => createNBody(context.engine, { ...figureEight(), method: 'direct', ...changes });
  const withValue = (name, index, value) => ({ [name]: figureEight()[name].fill(value, index, index + 1) });

  it('exports only what is documented', () => {
    const names = ['collidingGalaxies', 'createNBody', 'discGalaxy', 'figureEight', 'plummerSphere', 'suggestSettings'];
    expect(Object.keys(nbody)).to.have.members(names);
  });

  const faults = [
    [{ positions: new Float32Array(7) }, /positions has 7 numbers.*body 2 is incomplete/],
    [{ velocities: new Float32Array(12) }, /velocities has 12 numbers.*body 3 has no mass/],
    [{ masses: new Float32Array(0) }, /at least one body/],
    [{ masses: undefined }, /masses must be a Float32Array/],
    [withValue('positions', 4, NaN), /positions\[4\], of body 1, is NaN/],
    [withValue('positions', 0, 1e20), /body 0.*larger unit/],
    [withValue('velocities', 8, Infinity), /velocities\[8\], of body 2, is Infinity/],
    [withValue('masses', 1, NaN), /masses\[1\], of body 1, is NaN/],
    [{ masses: [1, 1, 1e39] }, /masses\[2\], of body 2/],
    [{ masses: [1, 1e-50, 1] }, /masses\[1\] is 1e-50, too small/],
    [{ velocities: new Float64Array(9).fill(1e-50) }, /velocities\[0\] is 1e-50, too small/],
    [{ positions: Float32Array.from({ length: 9 }, (_, at) => at * 1e-25) }, /every position is within 1e-18/],
    [{ G: 1e-50 }, /G is 1e-50, too small/],
    [{ dt: '0.1' }, /dt must be a finite number, not '0.1'/],
    [{ softening: undefined }, /softening must be/],
    [{ softening: -1 }, /softening must be/],
    [{ G: NaN }, /G must be/],
    [{ method: 'tree' }, /'direct', 'tiled' or 'fast', not 'tree'/],
    [{ accuracy: 0 }, /accuracy must be a finite number from 0.0001 to 0.1/],
    [{ method: 'fast', masses: [1, -1, 1] }, /masses\[1\] is negative/],
    [{ method: 'fast', masses: [3e38, 3e38, 1] }, /add up to more than an f32/],
    [{ workgroupSize: 0 }, /workgroupSize must be/],
  ];
  for (const [changes, message] of faults) {
    it(`refuses bad options with ${message}`, async () => {
      const error = await failure(create(changes));
      expect(error.code).to.equal('argument');
      expect(error.message).to.match(message);
    });
  }

  it('refuses a bad count of steps, and stays where it was', async () => {
    const system = await create();
    for (const count of [-1, 1.5, NaN, Infinity, '2']) {
      expect(() => system.step(count)).to.throw(DownlevelError, /count of steps/);
    }
    expect(system.time).to.equal(0);
  });

  it('copies its arrays at the call', async () => {
    const { positions } = figureEight();
    const pending = create({ positions });
    positions.fill(0);
    expect((await (await pending).read()).positions).to.deep.equal(figureEight().positions);
  });

  it('retraces its path with a negative dt', async () => {
    const forwards = await create();
    forwards.step(50);
    const backwards = await create({ ...(await forwards.read()), dt: -figureEight().dt });
    backwards.step(50);
    const { positions } = await backwards.read();
    figureEight().positions.forEach((value, at) => expect(positions[at]).to.be.closeTo(value, 1e-5));
  });

  it('keeps the stars of a disc galaxy near their circles', async () => {
    const start = discGalaxy({ count: 100 });
    const system = await create(start);
    system.step(40);
    const { positions } = await system.read();
    for (let star = 1; star < 100; star++) {
      const ratio = Math.hypot(...triple(positions, star)) / Math.hypot(...triple(start.positions, star));
      expect(ratio).to.be.closeTo(1, 0.2);
    }
  });

  it('times only the methods when the workgroup size is given', async () => {
    expect((await create({ method: undefined, workgroupSize: 6 })).workgroupSize).to.equal(6);
  });

  it('finishes a read that began before it was destroyed, and then refuses work', async () => {
    const system = await create();
    const pending = system.energy();
    system.destroy();
    system.destroy();
    expect((await pending).total).to.be.closeTo(-1.28714199, 1e-6);
    expect(() => system.step())
      .to.throw(DownlevelError)
      .with.property('code', 'destroyed');
    expect((await failure(system.read())).code).to.equal('destroyed');
    expect((await failure(system.energy())).code).to.equal('destroyed');
  });
});

describe('N-body forces between far bodies', () => {
  const context = useEngine({ backend: 'cpu' });

  for (const method of ['direct', 'tiled']) {
    it(`do not underflow with '${method}'`, async () => {
      const bodies = { positions: Float32Array.of(0, 0, 0, 1e17, 0, 0), velocities: new Float32Array(6) };
      const settings = { masses: Float32Array.of(1, 1), G: 1e20, dt: 1, softening: 0, method };
      const system = await createNBody(context.engine, { ...bodies, ...settings });
      system.step();
      expect((await system.read()).velocities[0] / (1e20 / 1e17 ** 2)).to.be.closeTo(1, 1e-5);
    });
  }
});
