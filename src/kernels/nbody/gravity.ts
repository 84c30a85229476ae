// What the integrator asks of a force method.
import type { Buffer } from '../../index.js';
import type { NBodyMethod } from './types.js';

export const BYTES_PER_BODY = 16;

/** Each has a vec4f for each body. `measurements` holds a velocity, and then the depth of the potential over G. */
export type StateBuffers = Readonly<Record<'bodies' | 'velocities' | 'accelerations' | 'measurements', Buffer>>;

export interface Gravity {
  readonly method: NBodyMethod;
  readonly workgroupSize: number;
  /** Queues the work that fills `accelerations` from `bodies`. */
  accelerate(): void;
  /** Queues the work that puts each body's depth in the w of `measurements`, which must be zero. It follows `accelerate`. */
  addDepths(): void;
  destroy(): void;
}
