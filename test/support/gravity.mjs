// Systems of bodies, and their exact forces in double precision, for judging the fast method.
import { createNBody, plummerSphere } from '../../src/kernels/nbody/index.js';

/** Never gives 0, whose logarithm `thinDisc` would take. */
function seededRandom(seed) {
  return () => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) + 0.5) / 2 ** 32;
}

export function unsoftenedPlummer(count, seed = 1) {
  const { positions, masses } = plummerSphere({ count, seed });
  return { positions, masses, softening: 0 };
}

/** An exponential disc, a hundredth as thick as its scale length, with no core to dominate the forces. */
export function thinDisc(count, random = seededRandom(1)) {
  const positions = new Float32Array(3 * count);
  for (let body = 0; body < count; body++) {
    const [radius, angle] = [-Math.log(random() * random()), 2 * Math.PI * random()];
    positions.set([radius * Math.cos(angle), radius * Math.sin(angle), 0.02 * (random() + random() - 1)], 3 * body);
  }
  return { positions, masses: new Float32Array(count).fill(1 / count), softening: 0.005 };
}

/** A fifth of the bodies are in a clump with a fifth of the size and a twentieth of the mass, 50 radii from the rest. */
export function farClumps(count) {
  const { positions, masses } = unsoftenedPlummer(count);
  for (let body = 0; body < count; body++) {
    const [size, centre, weight] = body % 5 ? [1, [1000, -2000, 500], 1] : [0.2, [1040, -1970, 500], 0.2];
    centre.forEach((shift, axis) => (positions[3 * body + axis] = shift + size * positions[3 * body + axis]));
    masses[body] *= weight;
  }
  return { positions, masses, softening: 0.002 };
}

/** A body's acceleration, and the sum of mass over distance of the others. */
export function exactField({ positions, masses, softening, G = 1 }, body) {
  const [x, y, z] = positions.subarray(3 * body, 3 * body + 3);
  let [ax, ay, az, depth] = [0, 0, 0, 0];
  for (let other = 0; other < masses.length; other++) {
    const dx = positions[3 * other] - x;
    const dy = positions[3 * other + 1] - y;
    const dz = positions[3 * other + 2] - z;
    const squared = dx * dx + dy * dy + dz * dz + softening * softening;
    if (other === body || squared === 0) continue;
    const potential = (G * masses[other]) / Math.sqrt(squared);
    ax += (potential * dx) / squared;
    ay += (potential * dy) / squared;
    az += (potential * dz) / squared;
    depth += potential;
  }
  return { pull: [ax, ay, az], depth };
}

/** A step too short to move any body, so that the velocity it gives is the acceleration times the step. */
const INSTANT = 2 ** -40;

export function createAtRest(engine, bodies, options) {
  const velocities = new Float32Array(bodies.positions.length);
  return createNBody(engine, { ...bodies, velocities, dt: INSTANT, method: 'fast', ...options });
}

/** After some steps from `createAtRest`: each of an even sample of the bodies' relative force error. */
export async function forceErrors(system, bodies, sample = system.count) {
  const { velocities } = await system.read();
  return Array.from({ length: sample }, (_, at) => {
    const body = Math.floor((at * system.count) / sample);
    const { pull } = exactField(bodies, body);
    const error = Math.hypot(...pull.map((exact, axis) => velocities[3 * body + axis] / system.time - exact));
    return error && error / Math.hypot(...pull);
  });
}

export function quantile(values, part) {
  return Float64Array.from(values).sort()[Math.ceil(part * values.length) - 1];
}
