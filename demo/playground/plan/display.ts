// Says which variable is the output, and how its bytes become numbers to draw.
import type { PlainValue } from 'downlevel';
import { SettingError } from '../problems.js';
import type { Resource } from './resources.js';
import { flatten, scalarsOf } from './scalars.js';
import { countOf, type Settings, type Size, type Style } from './settings.js';
import { codecOf } from './texels.js';

export interface Display {
  readonly name: string;
  readonly style: Style;
  readonly size: Size;
  readonly byteLength: number;
  /** How many numbers an element has. */
  readonly columns: number;
  /** Colours then go up to 255, and not to 1. */
  readonly hasIntegers: boolean;
  /** In the shape of its type. A texture is a list of texels. */
  value(bytes: Uint8Array): PlainValue;
  numbers(bytes: Uint8Array): number[];
}

type Reader = Pick<Display, 'columns' | 'hasIntegers' | 'value' | 'numbers'>;

function readerOf({ variable, contents }: Resource): Reader {
  if ('layout' in variable) {
    const { name, layout } = variable;
    const first = layout.unpack(contents.subarray(0, layout.byteLength()));
    return {
      columns: Array.isArray(first) ? flatten(first[0]).length : 1,
      hasIntegers: scalarsOf(name, layout)[0].kind !== 'float',
      value: (bytes) => layout.unpack(bytes),
      numbers: (bytes) => flatten(layout.unpack(bytes)),
    };
  }
  if (variable.kind === 'sampler') throw new SettingError('A sampler cannot be shown.');
  const { channels, kind, decode } = codecOf(variable.format);
  function value(bytes: Uint8Array): number[][] {
    const numbers = decode(bytes);
    return Array.from({ length: numbers.length / channels }, (_, at) =>
      numbers.slice(at * channels, (at + 1) * channels),
    );
  }
  return { columns: channels, hasIntegers: kind !== 'float', value, numbers: decode };
}

export function displayOf({ show }: Settings, resources: readonly Resource[]): Display {
  const resource = resources.find(({ variable }) => variable.name === show?.name);
  if (!show || !resource)
    throw new SettingError('The kernel writes no buffer or texture, so there is nothing to show.');
  const { name, place } = show;
  const { variable, size, contents } = resource;
  const reader = readerOf(resource);
  const isGrid =
    size.length > 1 && reader.columns <= 4 && reader.numbers(contents).length === countOf(size) * reader.columns;
  const { style = isGrid || variable.kind === 'texture' ? 'picture' : 'numbers' } = show;
  if (style === 'picture' && !isGrid && variable.kind !== 'texture') {
    const needs = 'an array whose size has a width and a height, and whose elements have 1 to 4 numbers';
    throw new SettingError(`To be a picture, '${name}' must be ${needs}.`, place);
  }
  if (style === 'points' && reader.columns < 2) {
    throw new SettingError(`To be points, '${name}' must be an array whose elements start with x and y.`, place);
  }
  return { name, style, size, byteLength: contents.length, ...reader };
}
