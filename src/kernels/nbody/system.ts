import { DownlevelError, type Buffer, type Engine, type Kernel } from '../../index.js';
import { checkInteger } from '../arguments.js';
import advanceSource from './advance.wgsl';
import { chooseMethod } from './choose-method.js';
import { BYTES_PER_BODY, type Gravity, type StateBuffers } from './gravity.js';
import { readSetup, type Setup } from './setup.js';
import type { NBody, NBodyEnergy, NBodyOptions, NBodyState } from './types.js';

function dropEveryFourth(quads: Float32Array): Float32Array {
  const triples = new Float32Array((quads.length / 4) * 3);
  for (let index = 0; index < triples.length; index++) triples[index] = quads[index + Math.floor(index / 3)];
  return triples;
}

/** Sums in double precision, so the only rounding that matters is that within each body's own terms. */
function totalEnergy({ count, bodies, G }: Setup, measurements: Float32Array): NBodyEnergy {
  let kinetic = 0;
  let potential = 0;
  for (let at = 0; at < 4 * count; at += 4) {
    const halfMass = bodies[at + 3] / 2;
    kinetic += halfMass * (measurements[at] ** 2 + measurements[at + 1] ** 2 + measurements[at + 2] ** 2);
    potential -= G * halfMass * measurements[at + 3];
  }
  return { kinetic, potential, total: kinetic + potential };
}

/**
 * Kick-drift-kick leapfrog. The closing kick of a step is left until the next one opens, which saves a pass, and a
 * measurement applies it to a copy. So neither reading nor the batching of steps changes the trajectory.
 */
function leapfrog(setup: Setup, gravity: Gravity, advance: Kernel, buffers: StateBuffers): NBody {
  const { count, dt } = setup;
  const { bodies, velocities, accelerations, measurements } = buffers;
  const eachBody = { threads: count };
  let steps = 0;
  let lag = 0;
  let hasPulls = false;
  let destroyed = false;

  function checkAlive(): void {
    if (destroyed) throw new DownlevelError('destroyed', 'this N-body system has been destroyed');
  }

  function findFirstPulls(): void {
    if (!hasPulls) gravity.accelerate();
    hasPulls = true;
  }

  function measureVelocities(): void {
    checkAlive();
    measurements.copyFrom(velocities);
    if (lag) advance.dispatch({ values: measurements, rates: accelerations, duration: lag }, eachBody);
  }

  return {
    count,
    method: gravity.method,
    workgroupSize: gravity.workgroupSize,
    bodies,
    velocities,
    get time(): number {
      return steps * dt;
    },
    step(stepCount = 1): void {
      checkAlive();
      const last = steps + checkInteger('the count of steps', stepCount, 0);
      for (; steps < last; steps++) {
        findFirstPulls();
        advance.dispatch({ values: velocities, rates: accelerations, duration: lag + dt / 2 }, eachBody);
        advance.dispatch({ values: bodies, rates: velocities, duration: dt }, eachBody);
        gravity.accelerate();
        lag = dt / 2;
      }
    },
    async read(): Promise<NBodyState> {
      measureVelocities();
      const [measured, placed] = await Promise.all(
        [measurements, bodies].map((each) => each.read({ as: Float32Array })),
      );
      return { positions: dropEveryFourth(placed), velocities: dropEveryFourth(measured) };
    },
    async energy(): Promise<NBodyEnergy> {
      measureVelocities();
      findFirstPulls();
      gravity.addDepths();
      return totalEnergy(setup, await measurements.read({ as: Float32Array }));
    },
    destroy(): void {
      destroyed = true;
      gravity.destroy();
      for (const buffer of Object.values(buffers)) buffer.destroy();
    },
  };
}

/** Puts a system of bodies on the engine's device. The arrays are copied at the call. */
export async function createNBody(engine: Engine, options: NBodyOptions): Promise<NBody> {
  const setup = readSetup(options);
  const made: Buffer[] = [];
  function allocate(contents: Float32Array | number): Buffer {
    const buffer = engine.buffer(contents);
    made.push(buffer);
    return buffer;
  }
  try {
    const buffers: StateBuffers = {
      bodies: allocate(setup.bodies),
      velocities: allocate(setup.velocities),
      accelerations: allocate(setup.count * BYTES_PER_BODY),
      measurements: allocate(setup.count * BYTES_PER_BODY),
    };
    const advance = await engine.kernel(advanceSource);
    return leapfrog(setup, await chooseMethod(engine, setup, buffers), advance, buffers);
  } catch (error) {
    for (const buffer of made) buffer.destroy();
    throw error;
  }
}
