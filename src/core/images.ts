// Pictures from the page, as texture data.
import type { TextureSource } from './api/resources.js';
import { classOf, refuse } from './arguments.js';
import type { ImageSource } from './backend.js';

export const PICTURE_FORMAT = 'rgba8unorm';

export function isPicture(value: unknown): value is TextureSource {
  return /^(HTML(Canvas|Image|Video)Element|OffscreenCanvas|Image(Bitmap|Data))$/.test(classOf(value));
}

/** The picture's own size, whatever size the page shows it at. */
export function pictureSize(picture: TextureSource): { width: number; height: number } {
  const any = picture as Partial<HTMLImageElement & HTMLVideoElement>;
  const width = any.naturalWidth ?? any.videoWidth ?? picture.width;
  const height = any.naturalHeight ?? any.videoHeight ?? picture.height;
  // A video has a frame to show from readyState 2, HAVE_CURRENT_DATA.
  if (!width || !height || any.complete === false || (any.readyState ?? 2) < 2) {
    refuse(`the ${classOf(picture)} is empty or has not loaded yet`);
  }
  return { width, height };
}

function offscreenCanvas(): OffscreenCanvas {
  if (typeof OffscreenCanvas !== 'undefined') return new OffscreenCanvas(1, 1);
  return refuse('this browser cannot read a picture in a worker: pass its bytes');
}

export function readPixels(image: ImageSource, width: number, height: number): Uint8ClampedArray {
  const canvas = globalThis.document?.createElement('canvas') ?? offscreenCanvas();
  try {
    const context = Object.assign(canvas, { width, height }).getContext('2d', { willReadFrequently: true })!;
    context.drawImage(image, 0, 0, width, height);
    return context.getImageData(0, 0, width, height).data;
  } catch (error) {
    return refuse(`the ${classOf(image)} cannot be read: ${error}`);
  } finally {
    // Safari counts a canvas's memory against a small allowance until it is collected.
    canvas.width = 0;
  }
}
