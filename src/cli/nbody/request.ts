// Turns the command line into the options of a system.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { parseBodies } from '../../kernels/nbody/csv/index.js';
import {
  collidingGalaxies,
  discGalaxy,
  figureEight,
  plummerSphere,
  suggestSettings,
  type NBodyBodies,
  type NBodyOptions,
  type NBodyPresetOptions,
} from '../../kernels/nbody/index.js';
import { METHODS } from '../../kernels/nbody/setup.js';
import type { Arguments } from '../arguments.js';

export const PRESETS = new Map<string, (options: NBodyPresetOptions) => NBodyOptions>([
  ['plummer', plummerSphere],
  ['disc', discGalaxy],
  ['collision', collidingGalaxies],
  ['figure-eight', figureEight],
]);
const PRESET_NAMES = [...PRESETS.keys()].join(', ');

/** The numbers that were given, by option. The library checks their ranges. */
export function numbersOf<Name extends string>(given: Arguments, ...names: Name[]): Partial<Record<Name, number>> {
  const entries = names.flatMap((name) => {
    const text = given.last(name);
    if (text !== undefined && Number.isNaN(Number(text))) throw new Error(`--${name} takes a number, not '${text}'`);
    return text === undefined ? [] : [[name, Number(text)]];
  });
  return Object.fromEntries(entries);
}

function readBodies(path: string): Promise<NBodyBodies> {
  const reading = path === '-' ? buffer(process.stdin) : readFile(path);
  return reading.then(parseBodies).catch(({ code, message }: NodeJS.ErrnoException) => {
    const reason = code === 'ENOENT' ? `no such file, and the presets are ${PRESET_NAMES}` : message;
    throw new Error(`${path === '-' ? '<stdin>' : path}: ${reason}`);
  });
}

export async function readSystem(given: Arguments): Promise<NBodyOptions> {
  const [source, ...others] = given.operands;
  if (!source || others.length)
    throw new Error(`nbody needs one CSV file, - for standard input, or one of ${PRESET_NAMES}`);
  const preset = PRESETS.get(source.toLowerCase());
  const shape = numbersOf(given, 'count', 'seed');
  const [needless] = !preset || preset === figureEight ? Object.keys(shape) : [];
  if (needless) throw new Error(`--${needless} does not apply to ${source}`);
  const settings = {
    ...numbersOf(given, 'dt', 'softening', 'G', 'accuracy'),
    method: given.choices('method', METHODS).pop(),
  };
  if (preset) return { ...preset(shape), ...settings };
  const bodies = await readBodies(source);
  return { ...bodies, ...suggestSettings({ ...bodies, G: settings.G }), ...settings };
}
