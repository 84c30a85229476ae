// The N-body presets and the visitor's own files, and how each is shown.
import {
  collidingGalaxies,
  discGalaxy,
  figureEight,
  plummerSphere,
  suggestSettings,
  type NBodyOptions,
} from 'downlevel/nbody';

const MOST_SAMPLED = 4096;

export interface Preset {
  /** Its `?preset=`. A file has none. */
  readonly id?: string;
  readonly distance: number;
  readonly elevation: number;
  readonly stepsPerFrame: number;
  /** For a preset that ignores the count asked for. */
  readonly count?: number;
  /** What to put at the origin, and what to multiply lengths by. */
  readonly centre?: readonly number[];
  readonly scale?: number;
  create(options: { count: number }): NBodyOptions;
  /** How many bodies shine like a galaxy's core. Each is the first of an equal share of the bodies. */
  readonly cores: number;
}

export const PRESETS: Record<string, Preset> = {
  Collision: {
    id: 'collision',
    distance: 5.7,
    elevation: 0.9,
    stepsPerFrame: 1,
    create: collidingGalaxies,
    cores: 2,
  },
  Disc: { id: 'disc', distance: 3.6, elevation: 0.8, stepsPerFrame: 1, create: discGalaxy, cores: 1 },
  Cluster: { id: 'plummer', distance: 3.6, elevation: 0.4, stepsPerFrame: 1, create: plummerSphere, cores: 0 },
  'Figure eight': {
    id: 'figure-eight',
    distance: 3.2,
    elevation: 1.3,
    stepsPerFrame: 5,
    count: 3,
    create: figureEight,
    cores: 3,
  },
};

/** Of a value that each body has, from an even sample of them. */
export function quantiles(count: number, valueOf: (body: number) => number, parts: readonly number[]): number[] {
  const length = Math.min(count, MOST_SAMPLED);
  const sorted = Float64Array.from({ length }, (_, at) => valueOf(Math.floor((at * count) / length))).sort();
  return parts.map((part) => sorted[Math.floor(part * length)]);
}

/** The file never leaves the page. */
export async function presetOf(file: File): Promise<Preset> {
  const { parseBodies } = await import('downlevel/nbody/csv');
  const bodies = parseBodies(await file.arrayBuffer());
  const { positions, masses } = bodies;
  const count = masses.length;
  const centre = [0, 1, 2].map((axis) => {
    const [low, high] = quantiles(count, (body) => positions[3 * body + axis], [0.25, 0.75]);
    return (low + high) / 2;
  });
  const distanceOf = (body: number): number => Math.hypot(...centre.map((at, axis) => positions[3 * body + axis] - at));
  const [radius] = quantiles(count, distanceOf, [0.8]);
  const options = { ...bodies, ...suggestSettings(bodies) };
  const view = { distance: 4, elevation: 0.9, centre, scale: 1 / (radius || 1) };
  return { ...view, stepsPerFrame: 1, count, create: () => options, cores: 0 };
}
