import type { Barrier, Compute, Global, Instruction, TextureCall, UniformLoad } from '../../../ir/nodes.js';
import type { Primitive } from '../../../ir/primitives.js';
import type { ValueKind } from '../../../ir/types.js';
import type { Machine } from './machine.js';
import type { Join, LaneLoop } from './masks.js';
import type { Register, Scalar } from './registers.js';
import type { Footprint } from './textures.js';

/** An instruction's use of a buffer, workgroup memory or a texture. */
export interface MemoryAccess {
  readonly node: Instruction;
  readonly global: Global;
  readonly mode: 'read' | 'write' | 'atomic';
  /** For each lane, a unit of the memory (see `unitOf`) or a texel of the texture. Negative where the access is out of bounds. */
  readonly address: Register;
  /** What is added to the address for each scalar that is touched. */
  readonly offsets: readonly number[];
  /** For each offset, the kind of its value. */
  readonly kinds: readonly ValueKind[];
  /** What is stored, or an atomic's operands. */
  readonly operands: readonly Register[];
  readonly results: readonly Register[];
  /** The memory, while a dispatch runs. */
  words(): Int32Array;
  /** For a write, does it ahead of time. */
  readonly perform?: LaneLoop;
}

/** An instruction's use of a function or private variable, or of a part of a value. */
export interface VariableAccess {
  readonly node: Instruction;
  readonly mode: 'read' | 'write';
  /** The variable's flat scalars. */
  readonly cells: readonly Register[];
  readonly offset: number;
  /** Added to `offset`, where an index is not constant. Negative where it is out of bounds. */
  readonly address?: Register;
  /** What is loaded or stored. */
  readonly values: readonly Register[];
}

/** An `if`, a `switch`, a loop, one turn of a loop's body, or a call. */
export interface Construct {
  readonly end: Join;
  /** What chooses the path through it. */
  readonly condition?: Register;
  readonly repeats?: boolean;
}

/**
 * Watches a run. All but `batch` are called while the kernel is built, once for each place in the code, and emit
 * steps of their own on the machine. So a kernel without listeners pays nothing for them.
 */
export interface Listener {
  /** A batch starts. Its workgroups take consecutive lanes, in the order of the schedule. */
  batch?(): void;
  primitive?(primitive: Primitive, result: Scalar, operands: readonly Scalar[]): void;
  /** Follows the primitives of an operator or a built-in. */
  computed?(node: Compute, results: readonly Register[], args: readonly (readonly Scalar[])[]): void;
  /** Follows the working out of an address, or of a texture's size. */
  derived?(results: readonly Register[], operands: readonly Register[]): void;
  /** Follows a read, and comes before a write or an atomic. */
  memory?(access: MemoryAccess): void;
  /** Follows the access. A function's result counts as a variable. */
  variable?(access: VariableAccess): void;
  sampled?(node: TextureCall, results: readonly Register[], footprint: Footprint): void;
  barrier?(node: Barrier | UniformLoad): void;
  enter?(construct: Construct): void;
  /** Follows the construct, and comes even where every lane has jumped further: use `Machine.emitLanding`. */
  leave?(construct: Construct): void;
  jump?(target: Join): void;
  /** These registers have gone out of scope, and will be used for other values. */
  released?(registers: readonly Register[]): void;
}

export interface Instruments {
  /** For listeners that keep something beside each value. */
  createRegister(laneCount: number): Register;
  listen(machine: Machine): readonly Listener[];
}
