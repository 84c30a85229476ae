// Roughly how many operations one invocation does. Timing gives the scale: this says how it changes with the bindings.
import type { Bindings } from '../../../core/backend.js';
import { loadScalar, offsetOfPart, runtimeArrayOf } from '../../../ir/layout.js';
import type { Loop, Program, Value } from '../../../ir/nodes.js';
import { constantOf, findCounters } from '../../../ir/passes/loop-counters.js';
import type { PointerType } from '../../../ir/types.js';
import { UNKNOWN_ITERATIONS } from '../limits.js';
import { costModel } from '../loop-costs.js';

/** Gives NaN for what the host cannot know. */
type Formula = (bindings: Bindings) => number;

/** For a loop that doubles or halves its counter. */
const DOUBLINGS = 10;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  convert: (a) => a,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '>>': (a, b) => a >>> b,
  '<<': (a, b) => a * 2 ** b,
  min: Math.min,
  max: Math.max,
};

/** The variable behind a pointer, and the offset within it, which is NaN unless every index is a constant. */
export function locate(pointer: Value): [root: Value, offset: number] {
  if (pointer.op !== 'access' && pointer.op !== 'extract' && pointer.op !== 'load') return [pointer, 0];
  const [base, index] = pointer.args;
  const [root, offset] = locate(base);
  if (!index) return [root, offset];
  const whole = base.type.form === 'pointer' ? base.type.target : base.type;
  return [root, offset + offsetOfPart(whole, constantOf(index) ?? NaN)];
}

export function formulaFor(value: Value | undefined, depth = 4): Formula {
  if (!value || value.op === 'constant') return () => constantOf(value) ?? 0;
  const { type } = value;
  if (value.op === 'compute' && value.operation in ARITHMETIC && depth) {
    const [first, second] = [0, 1].map((index) => formulaFor(value.args[index], depth - 1));
    return (bindings) => ARITHMETIC[value.operation](first(bindings), second(bindings));
  }
  const [root, offset] = locate(value.op === 'arrayLength' ? value.args[0] : value);
  if (root.op !== 'global' || type.form !== 'scalar' || isNaN(offset)) return () => NaN;
  const array = value.op === 'arrayLength' && runtimeArrayOf((root.type as PointerType).target);
  return (bindings) => {
    const binding = bindings.get(root);
    if (array) return binding?.kind === 'buffer' ? (binding.byteLength - array.offset) / array.stride : NaN;
    if (binding?.kind !== 'bytes' || offset + 4 > binding.bytes.length) return NaN;
    const number = loadScalar(new DataView(binding.bytes.buffer, binding.bytes.byteOffset), offset, type.kind);
    return type.kind === 'i32' ? Math.abs(number) : number;
  };
}

function iterationsOf(loop: Loop): Formula {
  const [counter] = findCounters(loop);
  if (!counter) return () => UNKNOWN_ITERATIONS;
  const { variable, limit, update } = counter;
  if (update.operation !== '+' && update.operation !== '-') return () => DOUBLINGS;
  const [start, end, step] = [variable.args[0], limit, update.args[1]].map((value) => formulaFor(value));
  const [low, high] = update.operation === '+' ? [start, end] : [end, start];
  return (bindings) => {
    const count = Math.abs((high(bindings) - (low(bindings) || 0)) / step(bindings));
    return count < 2 ** 32 ? count : UNKNOWN_ITERATIONS;
  };
}

export function estimateWork(program: Program): Formula {
  const cost = costModel(program, iterationsOf);
  return (bindings) => cost(bindings) + 1;
}
