// A sheet is one 2D texture: the only kind of storage that this backend has.

export type SheetFormat = 'rgba32f' | 'rgba32ui' | 'rg32ui' | 'r32ui' | 'rgba8';

export interface Sheet {
  readonly texture: WebGLTexture;
  readonly width: number;
  readonly height: number;
  readonly format: SheetFormat;
}

/** In texels. Row 0 is the first in memory, and the one where `gl_FragCoord.y` is least. */
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A resource whose contents passes replace. */
export interface Writable {
  readonly sheet: Sheet;
  /**
   * Takes over `next`, a pooled sheet of the same shape and format that holds the new contents: everywhere, or only
   * within `rect`. The caller must not use or release it afterwards.
   */
  commit(next: Sheet, rect?: Rect): void;
  /** Says that a pass has drawn into `sheet` itself. */
  touch(): void;
}

export const WORDS_PER_TEXEL: Readonly<Record<SheetFormat, number>> = {
  rgba32f: 4,
  rgba32ui: 4,
  rg32ui: 2,
  r32ui: 1,
  rgba8: 1,
};

export function wholeOf({ width, height }: { width: number; height: number }): Rect {
  return { x: 0, y: 0, width, height };
}

/** The rectangle that covers a run of cells in a grid. */
export function spanOf(first: number, last: number, columns: number): Rect {
  const [top, bottom] = [Math.floor(first / columns), Math.floor(last / columns)];
  return top === bottom
    ? { x: first % columns, y: top, width: last - first + 1, height: 1 }
    : { x: 0, y: top, width: columns, height: bottom - top + 1 };
}

export function ceilLog2(value: number): number {
  return value > 1 ? 32 - Math.clz32(Math.ceil(value) - 1) : 0;
}

export function log2Width(sheet: { width: number }): number {
  return ceilLog2(sheet.width);
}

/** A near-square shape whose width is a power of two. `maxTextureSize` is one too. */
export function sheetShapeFor(texels: number, maxTextureSize: number): { width: number; height: number } {
  const width = Math.min(2 ** ceilLog2(Math.sqrt(texels)), maxTextureSize);
  return { width, height: Math.max(1, Math.ceil(texels / width)) };
}

/** Views the bytes as words, copying them only if they are not aligned. */
export function wordsOf(bytes: Uint8Array): Uint32Array {
  const aligned = bytes.byteOffset % 4 ? new Uint8Array(bytes) : bytes;
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}
