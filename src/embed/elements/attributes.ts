// Turns an element's attributes into its settings. A bad one is an 'argument' error that names it.
import { DownlevelError, type BackendName } from '../../index.js';

/** Gives the value of an attribute's text, or calls `expected` with what the text should have been. */
export type Reader<Value> = (text: string, expected: (what: string) => never) => Value;

/** A reader for each setting. The setting `trailInterval` is the attribute `trail-interval`. */
export type Readers<Settings> = { readonly [Name in keyof Settings]-?: Reader<Settings[Name]> };

/** Red, green and blue, each from 0 to 255. */
export type Color = readonly [number, number, number];

const LIST_ITEM = /[^\s,(]+(\([^)]*\))?/g;
const BACKENDS: readonly BackendName[] = ['webgpu', 'webgl2', 'wasm', 'cpu'];

export const text: Reader<string> = (given) => given;

/** As with HTML's own, what counts is that it is there. But frameworks write out `paused="false"`. */
export const flag: Reader<boolean> = (given) => given !== 'false';

export function number(least = -Infinity, most = Infinity, { whole = false } = {}): Reader<number> {
  const range = least > -Infinity ? ` from ${least} to ${most}` : '';
  return (given, expected) => {
    const value = given.trim() ? Number(given) : NaN;
    const isValid = (whole ? Number.isInteger(value) : Number.isFinite(value)) && value >= least && value <= most;
    return isValid ? value : expected(`a ${whole ? 'whole ' : ''}number${range}`);
  };
}

export function choice<Word extends string>(words: readonly Word[]): Reader<Word> {
  return (given, expected) =>
    words.find((word) => word === given.trim().toLowerCase()) ?? expected(`one of ${words.join(', ')}`);
}

/** Items apart by spaces or commas, outside brackets. */
function list<Item>(read: Reader<Item>, what: string, least: number, most: number): Reader<Item[]> {
  return (given, expected) => {
    const items = given.match(LIST_ITEM) ?? [];
    if (items.length < least || items.length > most) expected(what);
    return items.map((item) => read(item, () => expected(what)));
  };
}

/** A canvas understands every way to write a colour, and gives an opaque sRGB one back as `#rrggbb`. */
const color: Reader<Color> = (given, expected) => {
  const context = document.createElement('canvas').getContext('2d')!;
  context.fillStyle = 'transparent';
  context.fillStyle = given;
  if (context.fillStyle.startsWith('#')) {
    const bits = parseInt(context.fillStyle.slice(1), 16);
    return [bits >> 16, (bits >> 8) & 255, bits & 255];
  }
  // One such as oklch() has to be drawn. That is the second choice, since some browsers add noise to what is read.
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return alpha === 255 ? [red, green, blue] : expected('a colour');
};

export function colors(least: number, most: number): Reader<Color[]> {
  return list(color, `${least} to ${most} opaque colours, such as "gold #36f"`, least, most);
}

export const pair = list(number(), 'two numbers', 2, 2) as Reader<[number, number]>;

export interface Length {
  readonly amount: number;
  readonly unit: 'px' | '%';
}

/** As on an <img> or an <iframe>. */
const length: Reader<Length> = (given, expected) => {
  const digits = given.replace(/(px|%)\s*$/i, '');
  const amount = number(1, 100_000)(digits, () => expected('a number of pixels, or a percentage'));
  return { amount, unit: given.includes('%') ? '%' : 'px' };
};

/** What every element takes. */
export interface CommonSettings {
  readonly alt?: string;
  readonly ariaLabel?: string;
  readonly backend?: readonly BackendName[];
  readonly fullQuality?: boolean;
  readonly height?: Length;
  readonly paused?: boolean;
  readonly speed?: number;
  readonly width?: Length;
}

export const COMMON_READERS: Readers<CommonSettings> = {
  alt: text,
  ariaLabel: text,
  backend: list(choice(BACKENDS), `one or more of ${BACKENDS.join(', ')}`, 1, BACKENDS.length),
  fullQuality: flag,
  height: length,
  paused: flag,
  speed: number(0, 16),
  width: length,
};

export function attributeName(setting: string): string {
  return setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** An attribute that is absent leaves its setting out. */
export function readAttributes<Settings>(element: Element, readers: Readers<Settings>): Settings {
  const entries = Object.entries<Reader<unknown>>(readers).flatMap(([setting, read]) => {
    const name = attributeName(setting);
    const given = element.getAttribute(name);
    function expected(what: string): never {
      throw new DownlevelError('argument', `the attribute '${name}' must be ${what}, not "${given}"`);
    }
    return given === null ? [] : [[setting, read(given, expected)]];
  });
  return Object.fromEntries(entries);
}
