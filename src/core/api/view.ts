// The public face of views. docs/api.md has the details.
import type { Buffer, Texture } from './resources.js';

/** As in CSS `object-fit`. */
export type Fit = 'contain' | 'cover' | 'fill' | 'none' | 'scale-down';

export interface ViewOptions {
  /** How a texture is placed. The default is `'contain'`. */
  fit?: Fit;
  /** Lets the page show through. */
  alpha?: boolean;
  /** Caps the canvas's pixels for each CSS pixel. */
  maxPixelRatio?: number;
}

export interface PointsOptions {
  /** The default is as many as the buffer holds. */
  count?: number;
  /** Bytes from one element to the next. The default is the least that holds the position and any colour. */
  stride?: number;
  /** Bytes from the start of an element to its position. */
  offset?: number;
  /** How many f32s a position has: 2 (the default), 3 or 4. A missing z is 0 and a missing w is 1. */
  components?: number;
  /** Column-major 4 x 4, into WebGPU's clip space. The default is the identity. */
  matrix?: ArrayLike<number>;
  /** The diameter in CSS pixels. The default is 1. */
  size?: number;
  /** RGB or RGBA from 0 to 1, or the bytes from the start of an element to four such f32s. The default is white. */
  color?: ArrayLike<number> | number;
  /** The default is `'alpha'`. */
  blend?: 'alpha' | 'add' | 'none';
}

export interface ViewSize {
  readonly width: number;
  readonly height: number;
}

/** A canvas that fills an element. Calls made in one frame are layered, and the next frame starts clear. */
export interface View {
  /** It is replaced when the engine moves to a new device. */
  readonly canvas: HTMLCanvasElement;
  /** In the canvas's own pixels. */
  readonly size: ViewSize;
  draw(texture: Texture): void;
  points(buffer: Buffer, options?: PointsOptions): void;
  /** The picture as of this call: RGBA bytes, rows top first, as large as `size` is at the call. */
  read(): Promise<Uint8Array>;
  /** Removes the canvas. */
  destroy(): void;
}
