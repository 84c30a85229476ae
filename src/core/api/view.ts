// The public face of views. docs/api.md has the details.
import type { Buffer, Texture } from './resources.js';

/** As in CSS `object-fit`. */
export type Fit = 'contain' | 'cover' | 'fill' | 'none' | 'scale-down';

/** What `engine.view` takes. */
export interface ViewOptions {
  /** How a texture is placed. The default is `'contain'`. */
  fit?: Fit;
  /** `true` lets the page show through. By default a view is opaque. */
  alpha?: boolean;
  /** Caps the canvas's pixels for each CSS pixel. By default there is no cap. */
  maxPixelRatio?: number;
}

/** Where `view.points` finds each point in a buffer, and how it draws it. */
export interface PointsOptions {
  /** How many points. The default is as many as the buffer holds. */
  count?: number;
  /**
   * Bytes from one element to the next: 16 for an `array<vec3f>`. The default is the least that holds the position and
   * any colour.
   */
  stride?: number;
  /** Bytes from the start of an element to its position. The default is 0. */
  offset?: number;
  /** How many f32s a position has: 2 (the default), 3 or 4. A missing z is 0 and a missing w is 1. */
  components?: number;
  /**
   * Column-major 4 × 4, into WebGPU's clip space: x and y from -1 to 1 with y up, and z from 0 to 1. The default is the
   * identity.
   */
  matrix?: ArrayLike<number>;
  /** The diameter in CSS pixels. The default is 1. */
  size?: number;
  /** RGB or RGBA from 0 to 1, or the bytes from the start of an element to four such f32s. The default is white. */
  color?: ArrayLike<number> | number;
  /** `'alpha'`, the default, draws over the picture, `'add'` adds light to it, and `'none'` replaces it. */
  blend?: 'alpha' | 'add' | 'none';
}

/** The size of a view. */
export interface ViewSize {
  /** In the canvas's own pixels. */
  readonly width: number;
  /** In the canvas's own pixels. */
  readonly height: number;
}

/** A canvas that fills an element. Calls made in one frame are layered, and the next frame starts clear. */
export interface View {
  /** It is replaced when the engine moves to a new device, so put listeners on the element that holds it. */
  readonly canvas: HTMLCanvasElement;
  /** It follows the element's size and the pixel ratio. */
  readonly size: ViewSize;
  /** Shows the first level and layer, by nearest texel, with values unconverted. Integers count as 255ths. */
  draw(texture: Texture): void;
  /** Draws a round point for each element of a buffer. */
  points(buffer: Buffer, options?: PointsOptions): void;
  /** The picture as of this call: RGBA bytes, rows top first, as large as `size` is at the call. */
  read(): Promise<Uint8Array>;
  /** Removes the canvas. */
  destroy(): void;
}
