import type { Rect, Sheet } from './sheet.js';
import type { Blame } from './watchdog.js';

export type Uniforms = Record<string, Sheet | number | ArrayLike<number>>;

/** One draw. Sources are complete shaders. */
export interface Pass {
  fragment: string;
  /** By default, one triangle covers the targets. With this, a pass that is long has one output, `result`, and no `rect`. */
  vertex?: string;
  /** Those that the shaders lack are ignored. */
  uniforms: Uniforms;
  /** All of one size, and none of them read by the pass. */
  targets: Sheet[];
  /** Nothing outside it is written. Clip space spans the whole target all the same. */
  rect?: Rect;
  /** Draws this many points, which `vertex` places by `gl_VertexID`. */
  points?: number;
  /** Draws this many triangles in the same way. */
  triangles?: number;
  colorMask?: boolean[];
  /** Whether the caller has turned blending on. */
  blends?: boolean;
  /** Estimated nanoseconds for each fragment, or with `vertex`, for each point or triangle. The default suits a copy. */
  cost?: number;
  /** For a pass whose cost is only a guess. It is then always watched, and a drop is blamed on it and not on the device. */
  onDropped?: Blame;
}
