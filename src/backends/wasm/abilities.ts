// What this environment lets the backend use.

export interface Abilities {
  readonly simd: boolean;
  readonly sharedMemory: boolean;
  /** How many may help the calling thread. */
  readonly workers: number;
  /** Leaves every dispatch to the workers, however small. */
  readonly onlyWorkers: boolean;
  /** Roughly how many instructions a call may run before it pauses. */
  readonly fuel: number;
}

/** Tests set this to make the backends that start meanwhile run in one way alone. `restless` pauses in every iteration. */
export const forced: { mode?: 'scalar' | 'simd' | 'threaded' | 'restless' } = {};
