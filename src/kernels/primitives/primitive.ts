// What the primitives share: the checks of their operands, and their lifetime.
import { DownlevelError, type Buffer, type Engine } from '../../index.js';
import { badArgument, checkChoice, checkInteger, checkKeys, show } from '../arguments.js';
import { Scratch } from '../scratch.js';
import type { ElementType, Primitive } from './types.js';

/** In the order of the constants in ranks.wgsl. */
const TYPES: readonly ElementType[] = ['u32', 'i32', 'f32'];

/** Checks a primitive's options, and gives the value of `TYPE` for its kernels. */
export function readType(call: string, options: { type: ElementType }, otherKeys: readonly string[] = []): number {
  checkKeys(`the options of ${call}`, options, ['type', ...otherKeys]);
  return TYPES.indexOf(checkChoice('type', options.type, TYPES));
}

interface Operand {
  /** How many elements it must hold. By default, as many as the dispatch takes. */
  readonly length?: number;
  readonly isOptional?: boolean;
  /** An operand that may be the same buffer. */
  readonly mayBe?: string;
}

function lengthOf(name: string, value: unknown): number {
  const buffer = value as Buffer | undefined;
  if (typeof buffer?.range !== 'function') badArgument(`${name} must be from engine.buffer(), not ${show(value)}`);
  // A destroyed buffer throws here, before any work is queued.
  return Math.floor(buffer.range(0).byteLength / 4);
}

/** Gives how many elements the dispatch takes: `count`, or else all that the first operand holds. */
function checkOperands(rules: Readonly<Record<string, Operand>>, given: Readonly<Record<string, unknown>>): number {
  const names = Object.keys(rules);
  checkKeys('the operands', given, [...names, 'count']);
  const count = checkInteger('count', given.count ?? lengthOf(names[0], given[names[0]]), 0);
  for (const [name, { length = count, isOptional, mayBe }] of Object.entries(rules)) {
    if (isOptional && given[name] === undefined) continue;
    const held = lengthOf(name, given[name]);
    if (held < length) badArgument(`${name} holds ${held} elements of 4 bytes, and needs ${length}`);
    const twin = names.slice(0, names.indexOf(name)).find((other) => other !== mayBe && given[other] === given[name]);
    if (twin) badArgument(`${twin} and ${name} must be different buffers`);
  }
  return count;
}

export function createPrimitive<Operands extends Record<string, Buffer | undefined>>(
  engine: Engine,
  rules: NoInfer<Readonly<Record<keyof Operands, Operand>>>,
  run: (operands: Operands, count: number, scratch: Scratch) => void,
): Primitive<Operands> {
  const scratch = new Scratch(engine);
  let destroyed = false;
  return {
    dispatch(operands) {
      if (destroyed) throw new DownlevelError('destroyed', 'this primitive has been destroyed');
      run(operands, checkOperands(rules, operands), scratch);
      scratch.clear();
    },
    destroy() {
      destroyed = true;
      scratch.destroy();
    },
  };
}

/** Whether a device does best with few invocations, each of which works through a long run and stores where it likes. */
export function prefersLongRuns({ abilities }: Engine): boolean {
  return abilities.nativeScatter && !abilities.gpuHardware;
}
