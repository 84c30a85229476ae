// What differs from one element to the next.
import type { Engine, View } from '../../index.js';
import type { CommonSettings, Readers } from './attributes.js';

export interface Frame<Settings> {
  /** The same object until an attribute changes. */
  readonly settings: Settings & CommonSettings;
  /** How far to move on, which is 0 for a still picture. */
  readonly seconds: number;
  /** The sum of `seconds` so far. It carries over from one scene to the next. */
  readonly time: number;
  /** The size of the picture, in its own pixels. */
  readonly width: number;
  readonly height: number;
}

export interface Scene<Settings> {
  /** Whether time leaves its picture as it is. */
  readonly isStill?: boolean;
  /** Moves on, and queues the picture. */
  draw(frame: Frame<Settings>): void;
  destroy(): void;
}

export interface SceneHost {
  readonly engine: Engine;
  readonly view: View;
  /** The box that the picture fills, for pointer events. */
  readonly box: HTMLElement;
  /** Aborts when the element is removed or fails. */
  readonly signal: AbortSignal;
  /** Asks for a frame, even while paused. */
  redraw(): void;
}

/** How to make an element's scenes. An effort of 1 is about what the slowest backend does in a frame. */
export interface SceneKind<Settings> {
  /** A scene is replaced when this changes. Any other change reaches it in its next frame. */
  keyOf(settings: Settings, effort: number): string;
  /** How many pixels the picture should have. */
  pixels(effort: number): number;
  /** The effort beyond which it would do no more, when the element covers this many pixels. */
  fullEffort(settings: Settings, screenPixels: number): number;
  create(host: SceneHost, settings: Settings, effort: number): Promise<Scene<Settings>>;
}

export interface ElementKind<Settings> {
  readonly tag: string;
  /** Its accessible name, if the author gives none. */
  readonly label: string;
  readonly readers: Readers<Settings>;
  /** Settings that come from the element's children. Attributes win over them. */
  readContent?(element: Element): Partial<Settings>;
  /** A page downloads only the scenes that it shows. */
  load(): Promise<SceneKind<Settings>>;
}
