import type { Buffer } from '../../index.js';

/**
 * `'direct'` and `'tiled'` sum over all pairs: the first reads every body from storage, and the second shares each fetch
 * through workgroup memory. `'fast'` lets a tree stand in for far bodies.
 */
export type NBodyMethod = 'direct' | 'tiled' | 'fast';

/** Where the bodies are, and how they move. */
export interface NBodyState {
  /** Triples of x, y and z, one for each body. */
  positions: Float32Array;
  /** Triples of x, y and z, one for each body. */
  velocities: Float32Array;
}

/** One body or more. */
export interface NBodyBodies extends NBodyState {
  /** One for each body. A mass of 0 makes a test particle. */
  masses: Float32Array;
}

/**
 * What `createNBody` takes. Arrays of unequal length, and values that are not finite as an `f32`, are `'argument'`
 * errors that name the body.
 */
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
  /**
   * For direct summation, from 1 to 256. Left out, it is timed along with the method, or is 64 when `method` is given.
   */
  workgroupSize?: number;
}

/** The energy of a whole system. */
export interface NBodyEnergy {
  /** The sum of m·v² / 2. */
  kinetic: number;
  /** With the same softening as the force. */
  potential: number;
  /** The sum of the two, which a good run keeps nearly constant. */
  total: number;
}

/** A system of bodies on an engine's device. */
export interface NBody {
  /** How many bodies. */
  readonly count: number;
  /** The force method in use. */
  readonly method: NBodyMethod;
  /** The workgroup size in use. */
  readonly workgroupSize: number;
  /** The simulated time after the steps queued so far. */
  readonly time: number;
  /**
   * An `array<vec4f>` of x, y, z and mass that stays on the device, to draw or to read in a kernel. Do not write it.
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
