import type { Buffer } from '../../index.js';

/**
 * `'direct'` and `'tiled'` sum over all pairs: the first reads every body from storage, and the second shares each fetch
 * through workgroup memory. `'fast'` lets a tree stand in for far bodies.
 */
export type NBodyMethod = 'direct' | 'tiled' | 'fast';

/** Triples of x, y and z, one for each body. */
export interface NBodyState {
  positions: Float32Array;
  velocities: Float32Array;
}

export interface NBodyBodies extends NBodyState {
  masses: Float32Array;
}

export interface NBodyOptions extends NBodyBodies {
  /** The time that one step takes. A negative one runs the system backwards. */
  dt: number;
  /** A body at offset d pulls with G·m·d / (d² + softening²)^1.5. It may be 0. */
  softening: number;
  /** The gravitational constant, 1 by default. */
  G?: number;
  /** Left out, the methods are timed on the device and the fastest is taken. */
  method?: NBodyMethod;
  /** For `'fast'`: the median relative error of a force to stay within, from 0.0001 to 0.1. The default is 0.01. */
  accuracy?: number;
  /** For direct summation. Left out, it is timed along with the method, or is 64 when `method` is given. */
  workgroupSize?: number;
}

export interface NBodyEnergy {
  kinetic: number;
  /** With the same softening as the force. */
  potential: number;
  total: number;
}

export interface NBody {
  readonly count: number;
  readonly method: NBodyMethod;
  readonly workgroupSize: number;
  /** The simulated time after the steps queued so far. */
  readonly time: number;
  /**
   * An `array<vec4f>` of x, y, z and mass that stays on the device, to draw or to read in a kernel. Do not write it.
   * `view.points(system.bodies, { count: system.count, stride: 16, components: 3, matrix })`
   */
  readonly bodies: Buffer;
  /** An `array<vec4f>` of velocities and zeros, half a step behind `bodies` once it has stepped. Do not write it. */
  readonly velocities: Buffer;
  /** Queues `count` steps, 1 by default, and returns at once. */
  step(count?: number): void;
  /** Positions and velocities at one instant, as of this call. */
  read(): Promise<NBodyState>;
  /** The energy as of this call. It costs as much as a step or two. */
  energy(): Promise<NBodyEnergy>;
  /** Releases the buffers. Reads that have begun still finish. */
  destroy(): void;
}
