// Checks of options, shared by the ready-made kernels. Each throws an 'argument' error that names the option.
import { DownlevelError } from '../index.js';

export function badArgument(message: string): never {
  throw new DownlevelError('argument', message);
}

/** Shows a value in a message, so that the string '1' does not look like the number. */
export function show(value: unknown): string {
  if (typeof value === 'string') return `'${value}'`;
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** Whether a value is a number that stays finite as an f32. */
export function isFiniteFloat(value: unknown): value is number {
  return typeof value === 'number' && Number.isFinite(Math.fround(value));
}

function describeRange(least: number, most: number): string {
  if (most < Infinity) return ` from ${least} to ${most}`;
  return least > -Infinity ? ` of at least ${least}` : '';
}

export function checkNumber(name: string, value: unknown, least = -Infinity, most = Infinity): number {
  if (isFiniteFloat(value) && value >= least && value <= most) return value;
  return badArgument(`${name} must be a finite number${describeRange(least, most)}, not ${show(value)}`);
}

export function checkPositive(name: string, value: unknown): number {
  if (isFiniteFloat(value) && value > 0) return value;
  return badArgument(`${name} must be a finite number above 0, not ${show(value)}`);
}

export function checkInteger(name: string, value: unknown, least = -Infinity, most = Infinity): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value;
  return badArgument(`${name} must be a whole number${describeRange(least, most)}, not ${show(value)}`);
}

export function checkObject(name: string, value: unknown): void {
  if (typeof value !== 'object' || value === null) badArgument(`${name} must be an object, not ${show(value)}`);
}

export function checkChoice<Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  const shown = choices.map(show);
  return badArgument(`${name} must be ${shown.slice(0, -1).join(', ')} or ${shown.pop()}, not ${show(value)}`);
}

/** Checks that a value is an object with none but the `valid` keys, so that a misspelt one is not silent. */
export function checkKeys(name: string, value: unknown, valid: readonly string[]): void {
  checkObject(name, value);
  const unknown = Object.keys(value as object).find((key) => !valid.includes(key));
  if (unknown) badArgument(`'${unknown}' is not among ${name}; the valid ones are: ${valid.join(', ')}`);
}
