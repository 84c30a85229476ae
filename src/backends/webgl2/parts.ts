// The parts of this backend that many kernels do without. Each is downloaded once, when a kernel first needs it.
import { within } from '../../core/deadline.js';
import { DownlevelError } from '../../ir/errors.js';
import { walkProgram, type Program } from '../../ir/nodes.js';

const DOWNLOAD_SECONDS = 60;

/** Whoever catches it loads the part, and starts again. */
export class MissingPart extends Error {
  constructor(readonly part: Part<unknown>) {
    super(`WebGL2's code for ${part.purpose} is not loaded`);
  }
}

export class Part<Code> {
  loaded?: Code;
  private hasFailed = false;

  constructor(
    readonly purpose: string,
    private readonly download: () => Promise<Code>,
  ) {}

  get code(): Code {
    if (this.loaded) return this.loaded;
    throw new MissingPart(this);
  }

  async load(): Promise<void> {
    try {
      this.loaded ??= await within(DOWNLOAD_SECONDS, 'unavailable', 'it', this.download());
    } catch (cause) {
      const message = `WebGL2's code for ${this.purpose} could not be downloaded: ${(cause as Error).message}`;
      throw new DownlevelError('unavailable', message);
    }
  }

  /** For a part that only saves time. Gives a promise, which never rejects, if there is a download to wait for. */
  seek(): Promise<void> | undefined {
    return this.loaded || this.hasFailed ? undefined : this.load().catch(() => void (this.hasFailed = true));
  }
}

export const general = new Part('the general method', () => import('./general/index.js'));
export const atomics = new Part('atomics', () => import('./atomics/index.js'));
export const tiles = new Part('workgroup memory', () => import('./tiles.js'));
export const textures = new Part('textures', () => import('./textures/index.js'));
export const sampling = new Part('samplers', () => import('./textures/sampling.js'));
export const views = new Part('views', () => import('./view/surface.js'));
export const specialising = new Part('specialising', () => import('./specialising/index.js'));
export const appraising = new Part('choosing by cost', () => import('./appraiser.js'));

/** All that a kernel can need, except that only a plan shows whether one without atomics needs the general method. */
function partsFor(program: Program): Part<unknown>[] {
  const parts = new Set<Part<unknown>>();
  for (const { type } of program.globals) {
    if (type.form !== 'pointer') parts.add(type.form === 'texture' ? textures : sampling);
    else if (type.space === 'workgroup') parts.add(tiles);
  }
  walkProgram(program, ({ op }) => op === 'atomic' && parts.add(atomics).add(general));
  return [...parts];
}

/** Runs `compile` once it has the parts that it needs, which takes at most two rounds of downloads. */
export async function withParts<Result>(program: Program, compile: () => Result): Promise<Result> {
  await Promise.all(partsFor(program).map((part) => part.load()));
  try {
    return compile();
  } catch (error) {
    if (!(error instanceof MissingPart)) throw error;
    await error.part.load();
    return compile();
  }
}
