// Drivers kill a draw that runs too long, and some say nothing. So long draws are cut into slices, and an occlusion
// query on each tells whether it drew anything.
import { DownlevelError } from '../../../ir/errors.js';
import type { Rect } from './sheet.js';

/** In estimated nanoseconds. The strictest watchdogs allow 0.2 s. */
const LONGEST_SLICE = 80e6;
/** A shorter draw is taken on trust. */
export const WATCHED = 2e6;
/** How much shorter than a dropped draw the next ones are. */
const CAUTION = 4;

/** Is told by what factor to raise the estimate of a draw that was dropped. */
export type Blame = (factor: number) => void;

export interface Watched {
  readonly query: WebGLQuery;
  readonly estimate: number;
  readonly blame?: Blame;
}

export class Watchdog {
  longestSlice = LONGEST_SLICE;
  private unchecked: Watched[] = [];
  private readonly spare: WebGLQuery[] = [];
  private watching = false;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Whether the device has ever dropped a draw. */
  get isWary(): boolean {
    return this.longestSlice < LONGEST_SLICE;
  }

  /** Whether a draw needs a watch of its own. */
  suspects(estimate: number, isGuess: boolean): boolean {
    return !this.watching && estimate > (isGuess || this.isWary ? 0 : WATCHED);
  }

  /** The part of `rect` to draw first, and then the rest. `cost` is the estimated nanoseconds for each fragment. */
  cut(rect: Rect, cost: number): Rect[] {
    const { x, y, width, height } = rect;
    const parts = Math.ceil((width * height * cost) / this.longestSlice);
    if (parts <= 1 || width * height === 1) return [rect];
    // GPUs shade blocks of fragments, so a thin slice would waste most of each.
    const evenUp = (count: number): number => (count < 2 ? 1 : 2 * Math.ceil(count / 2));
    const fragments = Math.ceil((width * height) / parts);
    const rows = Math.min(evenUp(Math.max(fragments / width, Math.sqrt(fragments))), height);
    const columns = Math.min(evenUp(fragments / rows), width);
    return [
      { x, y, width: columns, height: rows },
      { x: x + columns, y, width: width - columns, height: rows },
      { x, y: y + rows, width, height: height - rows },
    ].filter((part) => part.width && part.height);
  }

  /** Unless the caller `claims` it, the next audit checks it. */
  watch(estimate: number, draw: () => void, blame?: Blame): void {
    const { gl } = this;
    const query = this.spare.pop() ?? gl.createQuery();
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    this.watching = true;
    try {
      draw();
    } finally {
      this.watching = false;
      gl.endQuery(gl.ANY_SAMPLES_PASSED);
    }
    this.unchecked.push({ query, estimate, blame });
  }

  /** Takes over the checking of the draws so far. */
  claim(): Watched[] {
    return this.unchecked.splice(0);
  }

  get backlog(): number {
    return this.unchecked.length;
  }

  areKnown(draws: readonly Watched[]): boolean {
    const { gl } = this;
    return draws.every(({ query }) => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE));
  }

  /** An error if any was dropped, after which slices are shorter. */
  audit(draws: readonly Watched[]): DownlevelError | undefined {
    const { gl } = this;
    const dropped = draws.filter(({ query }) => !gl.getQueryParameter(query, gl.QUERY_RESULT));
    for (const { query } of draws) this.spare.push(query);
    for (const { estimate, blame } of dropped) {
      if (blame) blame((CAUTION * this.longestSlice) / estimate);
      else this.longestSlice = Math.min(this.longestSlice, estimate / CAUTION);
    }
    return dropped.length ? new DownlevelError('lost', 'the WebGL2 driver dropped a long draw') : undefined;
  }
}
