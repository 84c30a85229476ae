import { DownlevelError, type Buffer, type Engine, type Kernel } from '../../index.js';
import { checkInteger } from '../arguments.js';
import advanceSource from './advance.wgsl';
import { chooseMethod } from './choose-method.js';
import { BYTES_PER_BODY, compilePairSum, dispatchPairSum, type PairSum } from './pair-sum.js';
import { readSetup, type Setup } from './setup.js';
import type { NBody, NBodyEnergy, NBodyMethod, NBodyOptions, NBodyState } from './types.js';

interface Kernels {
  readonly forces: PairSum<NBodyMethod>;
  readonly measure: PairSum;
  readonly advance: Kernel;
}

type Buffers = Readonly<Record<'bodies' | 'velocities' | 'accelerations' | 'measurements', Buffer>>;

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
function leapfrog(setup: Setup, { forces, measure, advance }: Kernels, buffers: Buffers): NBody {
  const { count, dt } = setup;
  const { bodies, velocities, accelerations, measurements } = buffers;
  const eachBody = { threads: count };
  let steps = 0;
  let lag = 0;
  let destroyed = false;

  function checkAlive(): void {
    if (destroyed) throw new DownlevelError('destroyed', 'this N-body system has been destroyed');
  }

  function accelerate(): void {
    dispatchPairSum(forces, setup, { buffers: { bodies, sums: accelerations }, targets: count, sources: count });
  }

  function measureAgainst(sources: number): Promise<Float32Array> {
    checkAlive();
    const bound = { bodies, velocities, accelerations, sums: measurements };
    dispatchPairSum(measure, setup, { buffers: bound, targets: count, sources, lag });
    return measurements.read({ as: Float32Array });
  }

  return {
    count,
    method: forces.entryPoint,
    workgroupSize: forces.workgroupSize,
    bodies,
    get time(): number {
      return steps * dt;
    },
    step(stepCount = 1): void {
      checkAlive();
      const last = steps + checkInteger('the count of steps', stepCount, 0);
      for (; steps < last; steps++) {
        if (steps === 0) accelerate();
        advance.dispatch({ values: velocities, rates: accelerations, duration: lag + dt / 2 }, eachBody);
        advance.dispatch({ values: bodies, rates: velocities, duration: dt }, eachBody);
        accelerate();
        lag = dt / 2;
      }
    },
    async read(): Promise<NBodyState> {
      const [measured, placed] = await Promise.all([measureAgainst(0), bodies.read({ as: Float32Array })]);
      return { positions: dropEveryFourth(placed), velocities: dropEveryFourth(measured) };
    },
    async energy(): Promise<NBodyEnergy> {
      return totalEnergy(setup, await measureAgainst(count));
    },
    destroy(): void {
      destroyed = true;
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
    const buffers: Buffers = {
      bodies: allocate(setup.bodies),
      velocities: allocate(setup.velocities),
      accelerations: allocate(setup.count * BYTES_PER_BODY),
      measurements: allocate(setup.count * BYTES_PER_BODY),
    };
    const [measure, advance] = await Promise.all([compilePairSum(engine, 'measure'), engine.kernel(advanceSource)]);
    const forces = await chooseMethod(engine, setup, buffers.bodies);
    return leapfrog(setup, { forces, measure, advance }, buffers);
  } catch (error) {
    for (const buffer of made) buffer.destroy();
    throw error;
  }
}
