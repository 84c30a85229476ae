// Makes the bytes that a variable starts with. They are the same at every run, on every device.
import { paintCanvas, paintLandscape } from '../../shared/landscape.js';
import { hashOf } from '../hash.js';
import { SettingError } from '../problems.js';
import { buildValue, type Scalar, type ScalarKind } from './scalars.js';
import { countOf, type Fill, type Size } from './settings.js';
import { codecOf } from './texels.js';
import type { BufferVariable, TextureVariable } from './variables.js';

export const STEPS_PER_SECOND = 30;

const INTEGER_RANGES = { u32: [0, 2 ** 32 - 1], i32: [-(2 ** 31), 2 ** 31 - 1] };

/** From 0 up to 1, in steps that an f32 can hold. */
export function randomNumbers(seed: string): () => number {
  let counter = hashOf(new TextEncoder().encode(seed));
  return () => {
    let bits = (counter = (counter + 0x9e3779b9) | 0);
    for (const factor of [0x85ebca6b, 0xc2b2ae35]) bits = Math.imul(bits ^ (bits >>> 15), factor);
    return (bits >>> 8) / 2 ** 24;
  };
}

/** Gives the numbers of one fill, one after another. */
type Source = (scalar: Scalar) => number;

function randomSource({ path, numbers }: Fill): Source {
  const random = randomNumbers(path);
  return ({ kind }) => {
    const [low = 0, high = kind === 'float' ? 1 : 256] = numbers;
    const value = low + (high - low) * random();
    return kind === 'float' ? value : Math.floor(value);
  };
}

/** The numbers of an element are the red, green, blue and alpha of a pixel, as far as they go. */
function pictureSource({ path, place }: Fill, size: Size): Source {
  if (size.length < 2) throw new SettingError(`A picture needs a size with a width and a height for '${path}'.`, place);
  const [width, height] = size;
  const { data } = paintCanvas(paintLandscape, width, height).getContext('2d')!.getImageData(0, 0, width, height);
  let [element, channel] = [0, 0];
  return ({ index, kind }) => {
    if (index !== element) [element, channel] = [index, 0];
    const level = data[4 * (index % (width * height)) + (channel++ % 4)];
    return kind === 'float' ? level / 255 : level;
  };
}

function sourceOf(fill: Fill, size: Size, step: number): Source {
  let taken = 0;
  switch (fill.pattern) {
    case 'numbers':
      return () => fill.numbers[taken++ % fill.numbers.length];
    case 'index':
      return ({ index }) => index;
    case 'random':
      return randomSource(fill);
    case 'picture':
      return pictureSource(fill, size);
    case 'step':
      return () => step;
    case 'time':
      return ({ kind }) => (kind === 'float' ? step / STEPS_PER_SECOND : Math.floor(step / STEPS_PER_SECOND));
  }
}

function checkFits(value: number, kind: ScalarKind, path: string, { place }: Fill): number {
  if (kind === 'float') return value;
  const [least, most] = INTEGER_RANGES[kind];
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new SettingError(`'${path}' has the type ${kind}, which cannot hold ${value}.`, place);
}

export const covers = (fill: Fill, path: string): boolean => `${path}.`.startsWith(`${fill.path}.`);

/** A member's own fill wins over that of what it is in. What has none is zero. */
function combine(fills: readonly Fill[], size: Size, step: number): Source {
  const sources = [...fills]
    .sort((a, b) => b.path.length - a.path.length)
    .map((fill) => ({ fill, next: sourceOf(fill, size, step) }));
  return (scalar) => {
    const source = sources.find(({ fill }) => covers(fill, scalar.path));
    return source ? checkFits(source.next(scalar), scalar.kind, scalar.path, source.fill) : 0;
  };
}

export function fillBuffer({ name, layout }: BufferVariable, size: Size, fills: readonly Fill[], step = 0): Uint8Array {
  return layout.pack(buildValue(name, layout, countOf(size), combine(fills, size, step)));
}

export function fillTexture({ name, format }: TextureVariable, size: Size, fills: readonly Fill[]): Uint8Array {
  const { channels, kind, encode } = codecOf(format);
  const next = combine(fills, size, 0);
  const length = channels * countOf(size);
  return encode(Array.from({ length }, (_, at) => next({ path: name, kind, index: Math.floor(at / channels) })));
}
