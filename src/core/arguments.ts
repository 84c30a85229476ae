// Checks on what callers pass in. Each throws an 'argument' error that says what was wanted and what came.
import { DownlevelError } from '../ir/errors.js';

/** `'Float32Array'`, `'ImageData'` and so on. Unlike `instanceof`, this works on objects from another frame. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return `'${value.slice(0, 40)}'`;
  if (isList(value)) return `${classOf(value)}(${value.length})`;
  return Object(value) === value ? classOf(value) : String(value);
}

export function refuse(message: string): never {
  throw new DownlevelError('argument', message);
}

export function expected(name: string, wanted: string, value: unknown): never {
  refuse(`${name} must be ${wanted}, but got ${describe(value)}`);
}

export function refuseUnknown(what: string, name: string, valid: readonly string[]): never {
  refuse(`unknown ${what} '${name}'; the valid ones are: ${valid.join(', ') || 'none'}`);
}

/** Checks that `options` is left out, or is an object with none but the `valid` keys. */
export function checkOptions<Options extends object>(
  call: string,
  options: Options | undefined,
  valid: readonly string[],
): Partial<Options> {
  if (options === undefined) return {};
  if (classOf(options) !== 'Object') expected(`the ${call} options`, `an object { ${valid.join(', ')} }`, options);
  for (const key in options) if (!valid.includes(key)) refuseUnknown(`${call} option`, key, valid);
  return options;
}

function between(least: number, most: number): string {
  return `from ${least} ${most < Infinity ? `to ${most}` : 'up'}`;
}

export function checkInteger(name: string, value: unknown, least = 0, most = Infinity): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  expected(name, `an integer ${between(least, most)}`, value);
}

/** A finite number that is not negative. */
export function checkAmount(name: string, value: unknown, most = Infinity): number {
  if (Number.isFinite(value) && (value as number) >= 0 && (value as number) <= most) return value as number;
  expected(name, `a number ${between(0, most)}`, value);
}

export function checkMultiple(name: string, value: unknown, multiple: number): number {
  if (checkInteger(name, value) % multiple) expected(name, `a multiple of ${multiple}`, value);
  return value as number;
}

export function checkChoice<Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (!choices.includes(value as Choice)) expected(name, `one of ${choices.map(describe).join(', ')}`, value);
  return value as Choice;
}

export function checkFlag(name: string, value: unknown): boolean | undefined {
  return value === undefined ? value : checkChoice(name, value, [true, false]);
}

export function checkFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') expected(name, 'a function', value);
}

export function checkLimit(what: string, value: number, most: number): void {
  if (value > most) throw new DownlevelError('limit', `${what} is ${value}, and the limit is ${most}`);
}
