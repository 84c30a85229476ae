import type { Barrier, Compute, Global, Instruction, Loop, TextureCall, UniformLoad } from '../../../ir/nodes.js';
import type { Primitive } from '../../../ir/primitives.js';
import type { Step } from './machine.js';
import type { LaneLoop, Mask } from './masks.js';
import type { Register, Scalar } from './registers.js';

/** An instruction's use of a buffer, workgroup memory or a texture. */
export interface MemoryAccess {
  readonly node: Instruction;
  readonly global: Global;
  readonly mode: 'read' | 'write' | 'atomic';
  /** For each lane, a word of the memory or a texel of the texture. Negative where the access is out of bounds. */
  readonly address: Register;
  /** What is added to the address for each word that is touched. */
  readonly offsets: readonly number[];
}

/**
 * Watches or disturbs a run. The methods that give a function are asked once for each place in the code, while the
 * kernel is built, and what they give runs right after that place. So a hook that is absent costs nothing.
 */
export interface Listener {
  /** A batch starts. For each lane, these give its workgroup, counted along x first, and its local index. */
  batch?(workgroups: Float64Array, localIndices: Int32Array): void;
  /** May change the result. It sees lane 0 alone where that is uniform, and may see idle lanes. */
  primitive?(primitive: Primitive, result: Scalar, operands: readonly Scalar[]): LaneLoop | undefined;
  /** May change what a built-in gave as a whole, or the channels that a texture gave. */
  result?(
    node: Compute | TextureCall,
    results: readonly Register[],
    operands: readonly Register[],
  ): LaneLoop | undefined;
  access?(access: MemoryAccess): LaneLoop | undefined;
  barrier?(node: Barrier | UniformLoad): LaneLoop | undefined;
  /** Runs before each turn of a loop. It may throw to end the dispatch. */
  iteration?(node: Loop): Step | undefined;
  /** Added to each coordinate of a sample, in texels, and to its level. */
  samplingError?(): number;
  /**
   * Breaks the lockstep: each stretch of code without a barrier is run by these parts of the active lanes in turn.
   * No part may have a lane between two lanes of another.
   */
  divide?(active: Mask): Mask[];
}
