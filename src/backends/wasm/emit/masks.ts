import { i32x4, v128, type Wasm } from '../binary/instructions.js';

/** The lanes that run, of which there is at least one. Undefined where all do. */
export type Mask = readonly Wasm[] | undefined;

export function anyOf(mask: readonly Wasm[]): Wasm {
  return v128.anyTrue(mask.reduce((a, b) => v128.or(a, b)));
}

export function allOf(mask: readonly Wasm[]): Wasm {
  return i32x4.allTrue(mask.reduce((a, b) => v128.and(a, b)));
}
