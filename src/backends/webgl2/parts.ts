// The parts of this backend that many kernels do without. Each is downloaded once, when a kernel first needs it.
import { DOWNLOAD_SECONDS, within } from '../../core/deadline.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Task } from './task.js';

/** Whoever catches it loads the part, and starts again. */
export class MissingPart extends Error {
  constructor(readonly part: Part<unknown>) {
    super(`WebGL2's code for ${part.purpose} is not loaded`);
  }
}

export class Part<Code> {
  loaded?: Code;
  private hasFailed = false;

  /** `needs` are the parts that it may use at a time when it is too late to wait for them. */
  constructor(
    readonly purpose: string,
    private readonly download: () => Promise<Code>,
    private readonly needs: readonly Part<unknown>[] = [],
  ) {}

  get code(): Code {
    if (this.loaded) return this.loaded;
    throw new MissingPart(this);
  }

  async load(): Promise<void> {
    if (this.loaded) return;
    const own = within(DOWNLOAD_SECONDS, 'unavailable', 'it', this.download()).catch(({ message }: Error) => {
      throw new DownlevelError('unavailable', `WebGL2's code for ${this.purpose} could not be downloaded: ${message}`);
    });
    [this.loaded] = await Promise.all([own, ...this.needs.map((part) => part.load())]);
  }

  /** For a part that only saves time. Gives a promise, which never rejects, if there is a download to wait for. */
  seek(): Promise<void> | undefined {
    return this.loaded || this.hasFailed ? undefined : this.load().catch(() => void (this.hasFailed = true));
  }
}

/** Asks whoever carries out a plan to load a part before going on. */
export interface Fetch {
  readonly job: 'fetch';
  readonly part: Part<unknown>;
}

/** Tries a step of planning again after each part that it lacks. So a dispatch that has begun to write can wait. */
export function* fetching<Result>(step: () => Result): Generator<Fetch, Result> {
  for (;;) {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof MissingPart)) throw error;
      yield { job: 'fetch', part: error.part };
      // A forecast only looks at the plan, and starts again once it has the part.
      if (!error.part.loaded) throw error;
    }
  }
}

/** Waits for parts that only save time, if any has yet to arrive or fail. */
export function* seek(...parts: Part<unknown>[]): Task {
  for (const loading of parts.map((part) => part.seek())) if (loading) yield loading;
}

export const library = new Part('built-ins', () => import('./glsl/library.js'));
export const bitLibrary = new Part('built-ins', () => import('./glsl/bit-library.js'));
export const halfLibrary = new Part('built-ins', () => import('./glsl/half-library.js'));
export const halves = new Part('f16', () => import('./halves.js'), [halfLibrary]);
export const formulas = new Part('built-ins', () => import('../../ir/formulas.js'));
export const rareFormulas = new Part('built-ins', () => import('../../ir/builtins.js'), [
  formulas,
  bitLibrary,
  halfLibrary,
]);
export const arrays = new Part('arrays', () => import('./arrays.js'));
export const textures = new Part('textures', () => import('./textures/index.js'));
export const rareTextures = new Part('textures', () => import('./textures/rare.js'), [halfLibrary]);
export const sampling = new Part('samplers', () => import('./textures/sampling.js'));
export const tiles = new Part('workgroup memory', () => import('./tiles.js'));
export const floatAddition = new Part('atomics', () => import('../../ir/flat/add-floats.js'));
export const loops = new Part('loops', () => import('./loops/index.js'));
export const records = new Part('records', () => import('./records/index.js'));
export const chunking = new Part('large dispatches', () => import('./records/chunks.js'));
export const witnessing = new Part('points', () => import('./device/witness.js'));
export const scattering = new Part('points', () => import('./scattering.js'), [witnessing]);
export const limits = new Part('long loops', () => import('./limits/index.js'), [records]);
export const strips = new Part('long loops', () => import('./limits/strips.js'), [limits]);
export const packing = new Part('many buffers', () => import('./limits/pack.js'));
export const general = new Part('the general method', () => import('./general/index.js'), [records]);
export const atomics = new Part('atomics', () => import('./atomics/index.js'), [records]);
export const indirect = new Part('indirect dispatches', () => import('./indirect.js'));
export const views = new Part('views', () => import('./view/surface.js'), [textures, rareTextures, witnessing]);
export const specialising = new Part('specialising', () => import('./specialising/index.js'));
export const lanes = new Part('lanes', () => import('./specialising/lanes.js'));
export const appraising = new Part('choosing by cost', () => import('./appraiser.js'));
