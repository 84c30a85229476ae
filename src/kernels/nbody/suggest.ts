// A first step and softening for bodies that come with neither, in whatever units they have.
import { checkNumber, checkObject } from '../arguments.js';
import { checkBodies } from './setup.js';
import type { NBodyBodies, NBodyOptions } from './types.js';

/** So few bodies are taken for planets, whose close pairs matter, and more for a sample of a smooth cloud. */
const MOST_PLANETS = 100;
const STEPS_PER_RADIAN = 50;
const SOFTENING_PER_RADIUS = 1 / 40;

function median(count: number, valueOf: (index: number) => number): number {
  return Float64Array.from({ length: count }, (_, index) => valueOf(index)).sort()[count >> 1];
}

/** The time for a circular orbit to turn by one radian. */
function orbitTime(distance: number, mass: number, G: number): number {
  return distance ? Math.sqrt(distance ** 3 / Math.abs(G * mass)) : Infinity;
}

function closestPairTime({ positions, masses }: NBodyBodies, G: number): number {
  let shortest = Infinity;
  masses.forEach((mass, body) => {
    for (let other = 0; other < body; other++) {
      const gaps = [0, 1, 2].map((axis) => positions[3 * body + axis] - positions[3 * other + axis]);
      shortest = Math.min(shortest, orbitTime(Math.hypot(...gaps), mass + masses[other], G));
    }
  });
  return shortest;
}

function medianRadius({ positions, masses: { length } }: NBodyBodies): number {
  const [x, y, z] = [0, 1, 2].map((axis) => median(length, (body) => positions[3 * body + axis]));
  return median(length, (body) =>
    Math.hypot(positions[3 * body] - x, positions[3 * body + 1] - y, positions[3 * body + 2] - z),
  );
}

/** A `dt` and a `softening` to start from. Watch the energy to see whether they serve. */
export function suggestSettings(bodies: NBodyBodies & { G?: number }): Pick<NBodyOptions, 'dt' | 'softening'> {
  checkObject('the bodies', bodies);
  checkBodies(bodies);
  const G = checkNumber('G', bodies.G ?? 1);
  const radius = bodies.masses.length > MOST_PLANETS ? medianRadius(bodies) : undefined;
  const totalMass = bodies.masses.reduce((sum, mass) => sum + mass, 0);
  const time = radius === undefined ? closestPairTime(bodies, G) : orbitTime(radius, totalMass, G);
  const rounded = (value: number): number => Number(value.toPrecision(2));
  return {
    // Where nothing pulls, any step is exact.
    dt: rounded((Number.isFinite(time) ? time : 1) / STEPS_PER_RADIAN),
    softening: rounded((radius ?? 0) * SOFTENING_PER_RADIUS),
  };
}
