// Pointers, loads and stores. Calls are inlined, so what a pointer points into is known while the kernel is built.
import { offsetOfPart, sizeOf, strideOf } from '../../../ir/layout.js';
import { leavesOf } from '../../../ir/leaves.js';
import type { Global, Instruction } from '../../../ir/nodes.js';
import { partCount, partType, scalarCount, scalarsBefore, scalarType, type Type } from '../../../ir/types.js';
import { gatherByHalves, scatterByHalves } from './halves.js';
import type { MemoryAccess } from './listener.js';
import type { Machine } from './machine.js';
import type { LaneLoop, Mask } from './masks.js';
import type { Register } from './registers.js';

/** A buffer or workgroup variable. */
export interface Memory {
  readonly global: Global;
  /** How many bytes an address counts. */
  readonly unit: 2 | 4;
  words: Int32Array;
  /** How many elements its runtime-sized array has. */
  readonly arrayLength: Register;
}

/** A function or private variable, or a composite value, addressed by flat scalars. */
export interface Cells {
  readonly registers: readonly Register[];
  /** The lanes for which it exists. */
  owners: Mask;
}

export interface Pointer {
  readonly root: Memory | Cells;
  readonly target: Type;
  readonly offset: number;
  /** Added to `offset` for each lane, and negative once an index has been out of range. */
  readonly address?: Register;
}

function isMemory(root: Memory | Cells): root is Memory {
  return 'words' in root;
}

/** `known` is the index, where that is a constant. */
export function partOf(machine: Machine, pointer: Pointer, index: Register, known: number | undefined): Pointer {
  const { root, target: whole, offset } = pointer;
  const count = partCount(whole);
  if (known !== undefined && known >= 0 && known < count) {
    const within = isMemory(root) ? offsetOfPart(whole, known) / root.unit : scalarsBefore(whole, known);
    return { ...pointer, target: partType(whole, known), offset: offset + within };
  }
  const target = partType(whole);
  const stride = isMemory(root) ? strideOf(whole) / root.unit : scalarCount(target);
  const length = isMemory(root) && !count ? root.arrayLength : machine.constant(count);
  const base = pointer.address ?? machine.constant(0);
  const address = machine.temporary();
  machine.emitPure([address], [base, index], (start, end) =>
    addIndex(start, end, address.bits, base.bits, index.bits, length.bits[0], stride),
  );
  machine.announce((listener) => listener.derived?.([address], [base, index]));
  return { root, target, offset, address };
}

function addIndex(
  i: number,
  end: number,
  out: Int32Array,
  base: Int32Array,
  index: Int32Array,
  count: number,
  stride: number,
): void {
  for (; i < end; i++) {
    const at = index[i];
    out[i] = (at | base[i]) >= 0 && at < count ? base[i] + Math.imul(at, stride) : -1;
  }
}

function gather(i: number, end: number, out: Int32Array, words: Int32Array, address: Int32Array, offset: number): void {
  for (; i < end; i++) out[i] = address[i] < 0 ? 0 : words[address[i] + offset];
}

function scatter(
  i: number,
  end: number,
  values: Int32Array,
  words: Int32Array,
  address: Int32Array,
  offset: number,
): void {
  for (; i < end; i++) if (address[i] >= 0) words[address[i] + offset] = values[i];
}

/** The places that an instruction touches through a pointer into memory. */
export function describeAccess(
  machine: Machine,
  node: Instruction,
  pointer: Pointer,
): Omit<MemoryAccess, 'mode' | 'operands' | 'results'> {
  const memory = pointer.root as Memory;
  const leaves = leavesOf(pointer.target);
  const offsets = leaves.flatMap(({ offset, kind, size }) =>
    Array.from({ length: size }, (_, i) => pointer.offset + (offset + i * sizeOf(scalarType(kind))) / memory.unit),
  );
  const kinds = leaves.flatMap(({ kind, size }) => Array<typeof kind>(size).fill(kind));
  const address = pointer.address ?? machine.constant(0);
  return { node, global: memory.global, address, offsets, kinds, words: () => memory.words };
}

export function temporariesFor(machine: Machine, type: Type): Register[] {
  return Array.from({ length: scalarCount(type) }, () => machine.temporary());
}

export function load(machine: Machine, node: Instruction, pointer: Pointer): Register[] {
  const { root, offset } = pointer;
  const results = temporariesFor(machine, pointer.target);
  if (!isMemory(root)) {
    const { address } = pointer;
    results.forEach((result, k) => loadCell(machine, result, root, offset + k, address));
    const access = { node, mode: 'read', cells: root.registers, offset, address, values: results } as const;
    machine.announce((listener) => listener.variable?.(access));
    return results;
  }
  const access = describeAccess(machine, node, pointer);
  const { address, offsets } = access;
  const loop: LaneLoop = (start, end) => {
    for (let k = 0; k < offsets.length; k++) gather(start, end, results[k].bits, root.words, address.bits, offsets[k]);
  };
  machine.emitPure(results, [address], root.unit === 2 ? gatherByHalves(access, results) : loop);
  machine.announce((listener) => listener.memory?.({ ...access, mode: 'read', operands: [], results }));
  return results;
}

export function store(machine: Machine, node: Instruction, pointer: Pointer, values: readonly Register[]): void {
  const { root, offset } = pointer;
  if (!isMemory(root)) {
    const { address } = pointer;
    values.forEach((value, k) => storeCell(machine, value, root, offset + k, address));
    const access = { node, mode: 'write', cells: root.registers, offset, address, values } as const;
    machine.announce((listener) => listener.variable?.(access));
    return;
  }
  const access = describeAccess(machine, node, pointer);
  const { address, offsets } = access;
  const loop: LaneLoop = (start, end) => {
    for (let k = 0; k < offsets.length; k++) scatter(start, end, values[k].bits, root.words, address.bits, offsets[k]);
  };
  const perform = root.unit === 2 ? scatterByHalves(access, values) : loop;
  machine.announce((listener) =>
    listener.memory?.({ ...access, mode: 'write', operands: values, results: [], perform }),
  );
  machine.emitEffect([], [address, ...values], perform);
}

function loadCell(machine: Machine, result: Register, { registers }: Cells, offset: number, address?: Register): void {
  if (!address) return machine.emit(() => machine.copy(result, registers[offset], machine.active));
  const zero = machine.constant(0);
  const { bits: at } = address;
  const loop = (start: number, end: number): void => {
    for (let i = start; i < end; i++) result.bits[i] = at[i] < 0 ? 0 : registers[at[i] + offset].bitsAt(i);
  };
  machine.emit(() => {
    if (address.uniform) return machine.copy(result, at[0] < 0 ? zero : registers[at[0] + offset], machine.active);
    machine.active.each(loop);
    result.mark(false);
  });
}

function storeCell(machine: Machine, value: Register, cells: Cells, offset: number, address?: Register): void {
  const { registers } = cells;
  if (!address) return machine.emit(() => machine.copy(registers[offset], value, cells.owners));
  const { bits: at } = address;
  const loop = (start: number, end: number): void => {
    for (let i = start; i < end; i++) {
      if (at[i] < 0) continue;
      const cell = registers[at[i] + offset];
      cell.spread();
      cell.mark(false);
      cell.bits[i] = value.bitsAt(i);
    }
  };
  machine.emit(() => {
    if (!address.uniform) machine.active.each(loop);
    else if (at[0] >= 0) machine.copy(registers[at[0] + offset], value, cells.owners);
  });
}

/** Emits a step that starts a variable afresh for the active lanes. Scalars past the end of `initial` are zero. */
export function declare(machine: Machine, target: Type, initial: readonly Register[]): Pointer {
  const registers = temporariesFor(machine, target);
  const root = { registers, owners: machine.active };
  const zero = machine.constant(0);
  machine.emit(() => {
    root.owners = machine.active;
    for (let k = 0; k < registers.length; k++)
      machine.copy(registers[k], k < initial.length ? initial[k] : zero, root.owners);
  });
  return { root, target, offset: 0 };
}
