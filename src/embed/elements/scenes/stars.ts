// The scene of <downlevel-nbody>: bodies as points of light in a haze, drawn straight from the system's own buffer.
import type { View } from '../../../index.js';
import {
  collidingGalaxies,
  createNBody,
  discGalaxy,
  figureEight,
  plummerSphere,
  type NBody,
  type NBodyOptions,
  type NBodyPresetOptions,
} from '../../../kernels/nbody/index.js';
import { clamp } from '../../governor.js';
import type { Color } from '../attributes.js';
import type { NBodySettings, PresetName } from '../kinds.js';
import type { Frame, SceneKind } from '../scene.js';

const DEFAULT_COUNT = 4096;
const BODIES_AT_EFFORT_1 = 256;
const PIXELS_AT_EFFORT_1 = 160_000;
const BODY = { stride: 16, components: 3, blend: 'add' } as const;
/** A core is a stack of discs, the smaller the brighter. */
const CORE_RINGS = 8;

interface Preset {
  create(options: NBodyPresetOptions): NBodyOptions;
  /** The half-width and half-height of what is worth seeing, in units. */
  readonly extent: readonly [number, number];
  /** In degrees, from face on. */
  readonly tilt: number;
  readonly stepsPerSecond: number;
  /** Each for an equal share of the bodies, in order. */
  readonly colors: readonly Color[];
  /** The bodies that shine like a galaxy's core. */
  cores(count: number): number[];
}

const GOLD: Color = [255, 214, 150];
const ORANGE: Color = [255, 133, 66];
const VIOLET: Color = [165, 110, 255];
const BLUE: Color = [80, 140, 255];
const ICE: Color = [130, 220, 255];

const PRESETS: Record<PresetName, Preset> = {
  disc: {
    create: discGalaxy,
    extent: [1.7, 1.2],
    tilt: 45,
    stepsPerSecond: 60,
    colors: [GOLD, ORANGE, VIOLET, BLUE],
    cores: () => [0],
  },
  collision: {
    create: collidingGalaxies,
    extent: [2.6, 1.6],
    tilt: 30,
    stepsPerSecond: 60,
    colors: [GOLD, ORANGE, ICE, BLUE],
    cores: (count) => [0, Math.ceil(count / 2)],
  },
  plummer: {
    create: plummerSphere,
    extent: [1.5, 1.5],
    tilt: 0,
    stepsPerSecond: 60,
    colors: [ORANGE, GOLD, ICE, BLUE],
    cores: () => [],
  },
  'figure-eight': {
    create: figureEight,
    extent: [1.4, 0.7],
    tilt: 0,
    stepsPerSecond: 240,
    colors: [ORANGE, VIOLET, ICE],
    cores: () => [0, 1, 2],
  },
};

function fullCount({ preset, count = DEFAULT_COUNT }: NBodySettings): number {
  return preset === 'figure-eight' ? 3 : count;
}

/** The work grows as the square of the count. A lowered count moves in coarse steps, because each is a restart. */
function countFor(settings: NBodySettings, effort: number): number {
  const affordable = BODIES_AT_EFFORT_1 * Math.sqrt(effort);
  if (affordable > fullCount(settings) - 0.5) return fullCount(settings);
  return Math.round(2 ** (Math.floor(3 * Math.log2(affordable)) / 3));
}

function drawBodies(view: View, system: NBody, preset: Preset, frame: Frame<NBodySettings>): void {
  const { bodies, count } = system;
  const { width, height } = frame;
  const { colors = preset.colors, tilt = preset.tilt, zoom = 1 } = frame.settings;
  const unit = (zoom * Math.min(width / preset.extent[0], height / preset.extent[1])) / 2;
  const [x, y, angle] = [(2 * unit) / width, (2 * unit) / height, (tilt * Math.PI) / 180];
  const matrix = [x, 0, 0, 0, 0, y * Math.cos(angle), 0, 0, 0, y * Math.sin(angle), 0, 0, 0, 0, 0.5, 1];

  function draw(first: number, end: number, pixels: number, color: Color, alpha: number): void {
    if (end <= first) return;
    const size = Math.min(pixels, Math.min(width, height) / 2) / devicePixelRatio;
    const style = { ...BODY, matrix, size, color: [...color.map((channel) => channel / 255), alpha] };
    view.points(bodies, { ...style, offset: first * BODY.stride, count: end - first });
  }

  const starSize = Math.max((unit / zoom) * clamp(0.07 / count ** 0.2, 0.006, 0.03), 1.5);
  const hazeSize = unit * Math.min(5.5 / Math.sqrt(count), 0.22);
  colors.forEach((color, band) => {
    const [first, end] = [band, band + 1].map((edge) => Math.ceil((edge * count) / colors.length));
    draw(first, end, hazeSize, color, 0.06);
    draw(first, end, starSize, color, clamp(9 / count ** 0.3, 0.3, 1));
  });
  for (const core of preset.cores(count)) {
    const color = colors[Math.floor((core * colors.length) / count)];
    for (let ring = 0.5; ring < CORE_RINGS; ring++) {
      const depth = ring / CORE_RINGS;
      draw(core, core + 1, 0.4 * unit * 0.12 ** depth, color, 0.03 * 25 ** depth);
    }
  }
}

export const stars: SceneKind<NBodySettings> = {
  keyOf: (settings, effort) => [settings.preset, settings.seed, settings.method, countFor(settings, effort)].join(),
  pixels: (effort) => PIXELS_AT_EFFORT_1 * Math.sqrt(effort),
  fullEffort: (settings, screenPixels) =>
    Math.max(fullCount(settings) / BODIES_AT_EFFORT_1, screenPixels / PIXELS_AT_EFFORT_1) ** 2,
  async create({ engine, view }, settings, effort) {
    // Left to itself it would time the methods, while other elements compete for the device.
    const { preset: name = 'disc', seed, method = 'direct' } = settings;
    const preset = PRESETS[name];
    const system = await createNBody(engine, { ...preset.create({ count: countFor(settings, effort), seed }), method });
    let stepsDue = 0;
    return {
      draw(frame) {
        // A slow device falls behind, since catching up would make its next frame slower still.
        const mostSteps = Math.ceil(((frame.settings.speed ?? 1) * preset.stepsPerSecond) / 60);
        stepsDue = Math.min(stepsDue + frame.seconds * preset.stepsPerSecond, mostSteps + 0.25);
        const steps = Math.max(Math.round(stepsDue), 0);
        stepsDue -= steps;
        system.step(steps);
        drawBodies(view, system, preset, frame);
      },
      destroy: () => system.destroy(),
    };
  },
};
