import type { Panel } from './panel.js';
import type { Stage } from './stage.js';

/** With less effort than this, a scene does no less. Its stage saves on showing it instead. */
export const LEAST_SCENE_EFFORT = 0.25;

/** A running scene. It sizes its work by `stage.effort`, and its picture by `stage.width` and `stage.height`. */
export interface Scene {
  /** Queues the work that moves it on by `seconds`, which is 0 while paused. */
  compute(seconds: number): void;
  draw(): void;
  /** Brings figures from the device to the page. It is called only in frames that are timed. */
  readBack?(): Promise<void> | undefined;
  /** Whether `readBack` should not wait for the next timed frame. */
  readonly hasUrgentRead?: boolean;
  /** The size of the work, for the caption. */
  describe(): string;
  destroy(): void;
}

export interface SceneKind {
  /** Its `?scene=`. */
  readonly id: string;
  readonly tab: string;
  readonly title: string;
  readonly hint: string;
  /** The `id` of a scene that runs beside it. */
  readonly companion?: string;
  /** Whether it has to start again when its effort changes. */
  readonly restarts?: boolean;
  /** How many pixels its picture should have. An effort of 1 is about what a slow backend does in a frame. */
  pixels(effort: number): number;
  /** The effort beyond which it would do no more, when the stage has this many pixels. */
  maxEffort(screenPixels: number): number;
  create(stage: Stage, panel: Panel): Promise<Scene>;
}
