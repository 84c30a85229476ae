const PIXELS_AT_EFFORT_1 = 24_000;

/** The effort of a scene whose work is a kernel for each pixel. */
export const BY_PIXEL = {
  pixels: (effort: number): number => PIXELS_AT_EFFORT_1 * effort,
  fullEffort: (_settings: unknown, screenPixels: number): number => screenPixels / PIXELS_AT_EFFORT_1,
};
