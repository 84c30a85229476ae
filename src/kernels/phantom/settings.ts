// The defaults of the options, and their checks.
import { badArgument, checkInteger, checkNumber, checkObject, checkPositive, show } from '../arguments.js';
import type { PhantomColor, PhantomMotion, PhantomOptions, PhantomPoint } from './types.js';

export type Settings = Readonly<Required<PhantomOptions>>;

export const MAX_TRAIL = 256;
const MAX_BALLS = 16;

export const DEFAULTS: Settings = {
  width: 640,
  height: 480,
  scale: 100,
  radius: 1,
  trail: 5,
  decay: 0.8,
  glow: 0.3,
  trailOffset: [0, 0],
  trailInterval: 0,
  ramp: null,
  rampMax: 1,
  motion: 'path',
  balls: 3,
};

export function checkPoint(name: string, value: unknown): PhantomPoint {
  if (!Array.isArray(value) || value.length !== 2) return badArgument(`${name} must be [x, y], not ${show(value)}`);
  return [checkNumber(`the x of ${name}`, value[0]), checkNumber(`the y of ${name}`, value[1])];
}

function checkRamp(name: string, value: unknown): PhantomColor[] | null {
  if (value === null) return null;
  if (!Array.isArray(value) || value.length < 2 || value.length > 256) {
    return badArgument(`${name} must be null or an array of 2 to 256 colours`);
  }
  return Array.from(value, (color: unknown, index): PhantomColor => {
    if (!Array.isArray(color) || color.length !== 3) {
      return badArgument(`${name}[${index}] must be [red, green, blue], not ${show(color)}`);
    }
    const channel = (at: number): number => checkNumber(`${name}[${index}][${at}]`, color[at], 0, 255);
    return [channel(0), channel(1), channel(2)];
  });
}

function checkMotion(name: string, value: unknown): PhantomMotion {
  if (value === 'path' || value === 'bounce' || value === 'attract') return value;
  if (typeof value === 'function') return value as PhantomMotion;
  return badArgument(`${name} must be 'path', 'bounce', 'attract' or a function, not ${show(value)}`);
}

type Checks = { readonly [Name in keyof Settings]: (name: string, value: unknown) => Settings[Name] };

const CHECKS: Checks = {
  width: (name, value) => checkInteger(name, value, 1),
  height: (name, value) => checkInteger(name, value, 1),
  scale: checkPositive,
  radius: checkPositive,
  trail: (name, value) => checkInteger(name, value, 1, MAX_TRAIL),
  decay: (name, value) => checkNumber(name, value, 0, 1),
  glow: (name, value) => checkNumber(name, value, 0),
  trailOffset: checkPoint,
  trailInterval: (name, value) => checkNumber(name, value, 0),
  ramp: checkRamp,
  rampMax: checkPositive,
  motion: checkMotion,
  balls: (name, value) => checkInteger(name, value, 1, MAX_BALLS),
};

/** Gives new settings, which share no array with the caller. */
export function withOptions(settings: Settings, options: PhantomOptions): Settings {
  checkObject('the options of the phantom ball', options);
  const names = Object.keys(CHECKS);
  const changes: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!names.includes(name)) badArgument(`there is no option '${name}'; the options are ${names.join(', ')}`);
    if (value !== undefined) changes[name] = CHECKS[name as keyof Settings](name, value);
  }
  return Object.freeze({ ...settings, ...changes });
}
