// The N-body presets, and how each is shown.
import { collidingGalaxies, discGalaxy, figureEight, plummerSphere, type NBodyOptions } from 'downlevel/nbody';

export type Color = readonly [number, number, number];

export interface Preset {
  /** Its `?preset=`. */
  readonly id: string;
  readonly distance: number;
  readonly elevation: number;
  readonly stepsPerFrame: number;
  /** For a preset that ignores the count asked for. */
  readonly count?: number;
  create(options: { count: number }): NBodyOptions;
  colorOf(body: number, count: number): Color;
  /** The bodies that shine like a galaxy's core. */
  cores(count: number): number[];
}

const WHITE_GOLD: Color = [1, 0.88, 0.62];
const ORANGE: Color = [1, 0.52, 0.26];
const ROSE: Color = [1, 0.33, 0.62];
const VIOLET: Color = [0.58, 0.36, 1];
const BLUE: Color = [0.26, 0.5, 1];
const ICE: Color = [0.45, 0.88, 1];

function along(colors: readonly Color[], part: number): Color {
  const place = part * (colors.length - 1);
  const [below, above] = [colors[Math.floor(place)], colors[Math.ceil(place)]];
  const channel = (at: number): number => below[at] + (above[at] - below[at]) * (place % 1);
  return [channel(0), channel(1), channel(2)];
}

export const PRESETS: Record<string, Preset> = {
  Disc: {
    id: 'disc',
    distance: 3.6,
    elevation: 0.8,
    stepsPerFrame: 1,
    create: discGalaxy,
    colorOf: (body, count) => along([WHITE_GOLD, ORANGE, ROSE, VIOLET, BLUE, ICE], body / count),
    cores: () => [0],
  },
  Collision: {
    id: 'collision',
    distance: 5.4,
    elevation: 0.9,
    stepsPerFrame: 1,
    create: collidingGalaxies,
    colorOf(body, count) {
      const first = Math.ceil(count / 2);
      if (body < first) return along([WHITE_GOLD, ORANGE, ROSE], body / first);
      return along([ICE, BLUE, VIOLET], (body - first) / first);
    },
    cores: (count) => [0, Math.ceil(count / 2)],
  },
  Cluster: {
    id: 'cluster',
    distance: 3.6,
    elevation: 0.4,
    stepsPerFrame: 1,
    create: plummerSphere,
    colorOf: (body, count) => along([ORANGE, WHITE_GOLD, ICE, BLUE], body / count),
    cores: () => [],
  },
  'Figure eight': {
    id: 'eight',
    distance: 3.2,
    elevation: 1.3,
    stepsPerFrame: 5,
    count: 3,
    create: figureEight,
    colorOf: (body) => [ORANGE, VIOLET, ICE][body],
    cores: () => [0, 1, 2],
  },
};
