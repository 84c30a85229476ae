// The three elements and their own attributes. docs/elements.md describes them.
import type { NBodyMethod } from '../../kernels/nbody/index.js';
import type { PhantomOptions } from '../../kernels/phantom/index.js';
import { choice, colors, number, pair, text, type Color } from './attributes.js';
import type { ElementKind } from './scene.js';

const PRESETS = ['disc', 'collision', 'plummer', 'figure-eight'] as const;

export type PresetName = (typeof PRESETS)[number];

export interface NBodySettings {
  readonly preset?: PresetName;
  readonly count?: number;
  readonly seed?: number;
  readonly method?: NBodyMethod;
  readonly colors?: readonly Color[];
  readonly tilt?: number;
  readonly zoom?: number;
}

export const NBODY: ElementKind<NBodySettings> = {
  tag: 'downlevel-nbody',
  label: 'Stars moving under their own gravity',
  readers: {
    preset: choice(PRESETS),
    count: number(2, 1_048_576, { whole: true }),
    seed: number(0, 2 ** 32 - 1, { whole: true }),
    method: choice<NBodyMethod>(['direct', 'tiled', 'fast']),
    colors: colors(1, 8),
    tilt: number(-90, 90),
    zoom: number(0.01, 100),
  },
  load: async () => (await import('./scenes/stars.js')).stars,
};

export type PhantomSettings = Omit<PhantomOptions, 'width' | 'height' | 'scale'>;

export const PHANTOM: ElementKind<PhantomSettings> = {
  tag: 'downlevel-phantom',
  label: 'A glowing ball with a fading trail',
  // `createPhantom` checks the range of each number.
  readers: {
    radius: number(),
    trail: number(),
    decay: number(),
    glow: number(),
    trailOffset: pair,
    trailInterval: number(),
    ramp: colors(2, 256),
    rampMax: number(),
    motion: choice(['path', 'bounce', 'attract'] as const),
    balls: number(),
  },
  load: async () => (await import('./scenes/ball.js')).ball,
};

export interface ShaderSettings {
  readonly source?: string;
  readonly src?: string;
}

export const SHADER: ElementKind<ShaderSettings> = {
  tag: 'downlevel-shader',
  label: 'An animated picture',
  readers: { source: text, src: text },
  readContent(element) {
    const script = element.querySelector('script[type="text/wgsl"]');
    return script && !element.hasAttribute('src') ? { source: script.textContent } : {};
  },
  load: async () => (await import('./scenes/shader.js')).shader,
};
