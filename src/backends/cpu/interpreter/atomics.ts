import type { Atomic, AtomicOperation } from '../../../ir/nodes.js';
import type { AtomicType } from '../../../ir/types.js';
import type { Machine } from './machine.js';
import { describeAccess, temporariesFor, type Memory, type Pointer } from './pointers.js';
import type { Register } from './registers.js';

/** Gives the new value. All are bits, and `flip` turns an unsigned order into a signed one. */
type Update = (old: number, value: number, replacement: number, flip: number) => number;

const UPDATES: Record<AtomicOperation, Update> = {
  Load: (old) => old,
  Store: (_, value) => value,
  Exchange: (_, value) => value,
  Add: (old, value) => (old + value) | 0,
  Sub: (old, value) => (old - value) | 0,
  Max: (old, value, _, flip) => ((value ^ flip) > (old ^ flip) ? value : old),
  Min: (old, value, _, flip) => ((value ^ flip) < (old ^ flip) ? value : old),
  And: (old, value) => old & value,
  Or: (old, value) => old | value,
  Xor: (old, value) => old ^ value,
  CompareExchangeWeak: (old, value, replacement) => (old === value ? replacement : old),
};

/** Lanes take their turns in order. */
export function atomic(machine: Machine, node: Atomic, pointer: Pointer, operands: readonly Register[]): Register[] {
  const memory = pointer.root as Memory;
  const update = UPDATES[node.operation];
  const flip = (pointer.target as AtomicType).kind === 'u32' ? 1 << 31 : 0;
  const results = temporariesFor(machine, node.type);
  const access = { ...describeAccess(machine, node, pointer), mode: 'atomic', operands, results } as const;
  machine.announce((listener) => listener.memory?.(access));
  const { address } = access;
  const { offset } = pointer;
  const shift = memory.unit === 2 ? 1 : 0;
  const [olds, exchanged]: (Int32Array | undefined)[] = results.map(({ bits }) => bits);
  const [at, values = at, replacements = at] = [address, ...operands].map(({ bits }) => bits);
  machine.emitEffect(results, [address, ...operands], (start, end) => {
    const { words } = memory;
    for (let i = start; i < end; i++) {
      const inside = at[i] >= 0;
      const word = (at[i] + offset) >> shift;
      const old = inside ? words[word] : 0;
      if (inside) words[word] = update(old, values[i], replacements[i], flip);
      if (olds) olds[i] = old;
      if (exchanged) exchanged[i] = +(inside && old === values[i]);
    }
  });
  return results;
}
