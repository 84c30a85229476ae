// Settles the size and the first contents of each variable.
import { SettingError } from '../problems.js';
import { covers, fillBuffer, fillTexture } from './fill.js';
import { scalarsOf } from './scalars.js';
import { countOf, type Fill, type Settings, type Size } from './settings.js';
import { codecOf } from './texels.js';
import { checkBytes, type Variable } from './variables.js';

export interface Resource {
  readonly variable: Variable;
  /** In elements or texels. A type of fixed size has none, unless a setting gives it a shape. */
  readonly size: Size;
  readonly contents: Uint8Array;
  /** For a uniform that follows the step or the time. */
  readonly contentsAt?: (step: number) => Uint8Array;
}

const followsStep = ({ pattern }: Fill): boolean => pattern === 'step' || pattern === 'time';

function checkFills(variable: Variable, fills: readonly Fill[]): void {
  const scalars = 'layout' in variable ? scalarsOf(variable.name, variable.layout) : [{ path: variable.name }];
  const paths = [...new Set(scalars.map(({ path }) => path))];
  for (const fill of fills) {
    if (!paths.some((path) => covers(fill, path))) {
      throw new SettingError(`There is no '${fill.path}' to fill. Choose from: ${paths.join(', ')}.`, fill.place);
    }
    if (followsStep(fill) && variable.kind !== 'uniform') {
      throw new SettingError(`Only a uniform can be filled with the ${fill.pattern}.`, fill.place);
    }
  }
}

export function resourceOf(variable: Variable, settings: Settings): Resource {
  const { name } = variable;
  const { size = [], place } = settings.sizes.find((each) => each.name === name) ?? {};
  const fills = settings.fills.filter((fill) => fill.name === name);
  checkFills(variable, fills);
  if (variable.kind === 'sampler') return { variable, size, contents: new Uint8Array() };
  if (variable.kind === 'texture') {
    if (size.length !== variable.axes) {
      throw new SettingError(`The size of a ${variable.type} has ${variable.axes} numbers.`, place);
    }
    checkBytes(name, countOf(size) * codecOf(variable.format).bytesPerTexel, place);
    return { variable, size, contents: fillTexture(variable, size, fills) };
  }
  const { layout, isRuntimeSized, type } = variable;
  if (!isRuntimeSized && size.length > 0 && countOf(size) * layout.stride !== layout.byteLength()) {
    throw new SettingError(`The type ${type} fixes the size of '${name}'.`, place);
  }
  checkBytes(name, countOf(size) * layout.stride, place);
  const contentsAt = (step: number): Uint8Array => fillBuffer(variable, size, fills, step);
  return { variable, size, contents: contentsAt(0), contentsAt: fills.some(followsStep) ? contentsAt : undefined };
}
