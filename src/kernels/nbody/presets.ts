// Ready-made systems, with G = 1 and the centre of mass at rest at the origin.
import { checkInteger, checkObject } from '../arguments.js';
import type { NBodyOptions } from './types.js';

/** What a preset takes. */
export interface NBodyPresetOptions {
  /** How many bodies, 1,024 by default. */
  count?: number;
  /** Any whole number, 1 by default. The same seed gives the same system. */
  seed?: number;
}

type Vector = [number, number, number];
/** Gives numbers strictly between 0 and 1. */
type Random = () => number;

interface Body {
  position: Vector;
  velocity: Vector;
  mass: number;
}

const GALAXY = { discMass: 0.12, innerRadius: 0.12, outerRadius: 1.5, softening: 0.1, dt: 0.015 };

/** A counter passed through MurmurHash3's finaliser. */
function seededRandom(seed: number): Random {
  let counter = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
}

function readOptions(options: NBodyPresetOptions, leastCount: number): { count: number; random: Random } {
  checkObject('the options of a preset', options);
  const { count = 1024, seed = 1 } = options;
  return { count: checkInteger('count', count, leastCount), random: seededRandom(checkInteger('seed', seed)) };
}

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

function anyDirection(length: number, random: Random): Vector {
  const z = 2 * random() - 1;
  const angle = 2 * Math.PI * random();
  const across = length * Math.sqrt(1 - z * z);
  return [across * Math.cos(angle), across * Math.sin(angle), length * z];
}

function centredSystem(bodies: readonly Body[], dt: number, softening: number): NBodyOptions {
  const totalMass = bodies.reduce((sum, body) => sum + body.mass, 0);
  function centred(member: 'position' | 'velocity'): Float32Array {
    const triples = new Float32Array(3 * bodies.length);
    for (let axis = 0; axis < 3; axis++) {
      const mean = bodies.reduce((sum, body) => sum + body.mass * body[member][axis], 0) / totalMass;
      bodies.forEach((body, index) => (triples[3 * index + axis] = body[member][axis] - mean));
    }
    return triples;
  }
  const masses = Float32Array.from(bodies, (body) => body.mass);
  return { positions: centred('position'), velocities: centred('velocity'), masses, dt, softening };
}

/** A star cluster in equilibrium, in Hénon units: its mass is 1 and its energy is near -1/4. */
export function plummerSphere(options: NBodyPresetOptions = {}): NBodyOptions {
  const { count, random } = readOptions(options, 1);
  const scale = (3 * Math.PI) / 16;
  const bodies = Array.from({ length: count }, (): Body => {
    // The last thousandth of the mass reaches to infinity, and one such body would drag the centre far off.
    const radius = scale / Math.sqrt((0.999 * random()) ** (-2 / 3) - 1);
    // Speed as a fraction q of the escape speed has the density q²(1 - q²)^3.5, which stays below 0.1.
    let fraction = random();
    while (0.1 * random() > fraction ** 2 * (1 - fraction ** 2) ** 3.5) fraction = random();
    const speed = fraction * Math.sqrt(2 / Math.hypot(radius, scale));
    return { position: anyDirection(radius, random), velocity: anyDirection(speed, random), mass: 1 / count };
  });
  return centredSystem(bodies, 0.01, 0.02);
}

/** A core of mass 1, then stars from the inside out, on circular orbits in the xy plane. */
function disc(count: number, size: number, random: Random): Body[] {
  const { discMass, innerRadius, outerRadius, softening } = GALAXY;
  const stars = count - 1;
  const bodies: Body[] = [{ position: [0, 0, 0], velocity: [0, 0, 0], mass: 1 }];
  for (let star = 0; star < stars; star++) {
    const inside = (star + random()) / stars;
    const radius = size * (innerRadius + (outerRadius - innerRadius) * (0.7 * inside + 0.3 * inside ** 4));
    // Most stars begin near one of two trailing logarithmic arms.
    const offArm = random() < 0.75 ? 0.22 * normal(random) : 2 * Math.PI * random();
    const angle = Math.PI * (star % 2) - 2.2 * Math.log(radius) + offArm;
    const speed = radius * Math.sqrt((1 + discMass * inside) / Math.hypot(radius, softening) ** 3);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    bodies.push({
      position: [radius * cos, radius * sin, 0.02 * size * normal(random)],
      velocity: [-speed * sin, speed * cos, 0],
      mass: discMass / stars,
    });
  }
  return bodies;
}

/** A two-armed disc of radius 1.5 in the xy plane. Body 0 is its heavy core. */
export function discGalaxy(options: NBodyPresetOptions = {}): NBodyOptions {
  const { count, random } = readOptions(options, 1);
  return centredSystem(disc(count, 1, random), GALAXY.dt, GALAXY.softening);
}

/** Two tilted discs on a close, bound orbit. Their cores are bodies 0 and `Math.ceil(count / 2)`. */
export function collidingGalaxies(options: NBodyPresetOptions = {}): NBodyOptions {
  const { count, random } = readOptions(options, 2);
  function galaxy(bodyCount: number, side: number, tilt: number): Body[] {
    const place = ([x, y, z]: Vector, shiftX: number, shiftY: number): Vector => [
      x + side * shiftX,
      y * Math.cos(tilt) - z * Math.sin(tilt) + side * shiftY,
      y * Math.sin(tilt) + z * Math.cos(tilt),
    ];
    return disc(bodyCount, 0.55, random).map(({ position, velocity, mass }) => ({
      position: place(position, 1.4, 0),
      velocity: place(velocity, -0.15, 0.27),
      mass,
    }));
  }
  const first = Math.ceil(count / 2);
  return centredSystem([...galaxy(first, -1, -0.15), ...galaxy(count - first, 1, 0.9)], GALAXY.dt, GALAXY.softening);
}

/** Three equal masses that chase each other round an eight (Chenciner and Montgomery, 2000), once in 1,000 steps. */
export function figureEight(): NBodyOptions {
  const [x, y] = [0.97000436, -0.24308753];
  const [vx, vy] = [-0.93240737, -0.86473146];
  return {
    positions: Float32Array.of(x, y, 0, -x, -y, 0, 0, 0, 0),
    velocities: Float32Array.of(-vx / 2, -vy / 2, 0, -vx / 2, -vy / 2, 0, vx, vy, 0),
    masses: Float32Array.of(1, 1, 1),
    dt: 6.32591398 / 1000,
    softening: 0,
  };
}
