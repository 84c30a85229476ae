import type { DeviceBuffer } from '../../../core/backend.js';
import { HEADER } from '../glsl/header.js';
import type { Gpu } from './gpu.js';
import type { Uniforms } from './pass.js';
import { log2Width, sheetShapeFor, spanOf, wholeOf, wordsOf, type Rect, type Sheet, type Writable } from './sheet.js';
import { OWN_INDEX, listReader, listUniforms } from './words.js';

const MAX_HOST_COPY_BYTES = 65536;
/** WebGPU's default. Devices accept far larger textures, and then fail. */
const MAX_BUFFER_SIZE = 2 ** 28;

export function maxBufferSizeOn({ abilities }: Gpu): number {
  return Math.min(16 * abilities.maxTextureSize ** 2, MAX_BUFFER_SIZE);
}

/** Whether every word survives a float texture: none is a denormal, a NaN or an infinity. */
function arePlainFloats(words: Uint32Array): boolean {
  for (let i = 0; i < words.length; i++) {
    const size = words[i] & 0x7fffffff;
    if (size >= 0x7f800000 || (size < 0x800000 && size)) return false;
  }
  return true;
}

/** A stretch of words that one draw or upload can cover: a rectangle of whole texels, or part of one texel. */
interface Piece {
  readonly firstWord: number;
  readonly rect: Rect;
  readonly colorMask?: boolean[];
}

/** Cuts the words from `start` up to `end` into at most five pieces. */
function piecesOf(start: number, end: number, sheetWidth: number): Piece[] {
  const pieces: Piece[] = [];
  for (let word = start; word < end;) {
    const texel = word >> 2;
    const [x, y] = [texel % sheetWidth, Math.floor(texel / sheetWidth)];
    const whole = word % 4 ? 0 : (end - word) >> 2;
    const width = Math.min(whole, sheetWidth - x) || 1;
    const height = (!x && Math.floor(whole / sheetWidth)) || 1;
    const firstWord = texel * 4;
    const colorMask = whole ? undefined : [0, 1, 2, 3].map((i) => firstWord + i >= start && firstWord + i < end);
    pieces.push({ firstWord, rect: { x, y, width, height }, colorMask });
    word = firstWord + 4 * width * height;
  }
  return pieces;
}

/** Writes the words of `source` that lie `gap` words further on or, with no source, `value` to every texel. */
function moveShader(target: Sheet, source?: Sheet): string {
  const floats = target.format === 'rgba32f';
  return `${HEADER}${OWN_INDEX}${listReader('source', source?.format === 'rgba32f')}
uniform uvec4 value;
uniform int gap;
uniform int lastTexel;
out ${floats ? '' : 'u'}vec4 result;
uvec4 moved() {
  int texel = ownIndex() + (gap >> 2);
  int skip = gap & 3;
  uvec4 low = source(clamp(texel, 0, lastTexel));
  if (skip == 0) return low;
  uvec4 high = source(min(texel + 1, lastTexel));
  return skip == 1 ? uvec4(low.yzw, high.x) : skip == 2 ? uvec4(low.zw, high.xy) : uvec4(low.w, high.xyz);
}
void main() {
  result = ${floats ? 'uintBitsToFloat' : ''}(${source ? 'moved()' : 'value'});
}`;
}

/** Bytes in order, 16 to a texel, row by row, and then zeros. */
export class GlBuffer implements DeviceBuffer, Writable {
  /** The shape of `sheet`, whose width is a power of two. */
  readonly width: number;
  readonly height: number;
  /** The format that `sheet` has when it is next asked for. It only ever changes from floats to bits. */
  format: 'rgba32f' | 'rgba32ui';
  /** A copy of a small buffer, for as long as only the host has written it. */
  hostWords: Uint32Array | undefined;
  /** While there is no sheet, the contents are `hostWords` or else zeros. */
  private stored?: Sheet;

  constructor(
    private readonly gpu: Gpu,
    readonly byteLength: number,
  ) {
    const shape = sheetShapeFor(Math.ceil(byteLength / 16), gpu.abilities.maxTextureSize);
    this.width = shape.width;
    this.height = shape.height;
    this.format = gpu.abilities.floatTargets ? 'rgba32f' : 'rgba32ui';
    this.reset();
  }

  /** Brings the device up to date, so ask for it again after anything that changes the buffer. */
  get sheet(): Sheet {
    const { gpu, stored, hostWords, width, height, format } = this;
    if (stored?.format === format) return stored;
    const sheet = gpu.acquire(width, height, format);
    if (hostWords) {
      const padded = new Uint32Array(4 * width * height);
      padded.set(hostWords);
      gpu.upload(sheet, wholeOf(sheet), padded);
    } else if (stored) this.move(sheet, {}, { gap: 0 }, stored);
    else gpu.clear(sheet);
    this.replace(sheet);
    return sheet;
  }

  requireBits(): void {
    this.format = 'rgba32ui';
  }

  commit(next: Sheet, rect?: Rect): void {
    if (rect) this.stored = this.gpu.merge(this.sheet, next, rect);
    else this.replace(next);
    this.touch();
  }

  touch(): void {
    this.hostWords = undefined;
  }

  write(bytes: Uint8Array, byteOffset: number): void {
    const words = wordsOf(bytes);
    const start = byteOffset / 4;
    if (this.format === 'rgba32f' && !arePlainFloats(words)) this.requireBits();
    if (bytes.length === this.byteLength && (this.isSmall || this.stored?.format !== this.format)) this.reset();
    if (this.hostWords) {
      this.hostWords.set(words, start);
      return this.replace();
    }
    const { sheet } = this;
    for (const piece of piecesOf(start, start + words.length, this.width)) {
      const at = piece.firstWord - start;
      if (piece.colorMask) this.move(sheet, piece, { value: [0, 1, 2, 3].map((i) => words[at + i] ?? 0) });
      else this.gpu.upload(sheet, piece.rect, words.subarray(at));
    }
  }

  async read(byteOffset: number, byteLength: number): Promise<Uint8Array> {
    const { gpu, hostWords, stored, width } = this;
    gpu.assertAlive();
    if (hostWords) return new Uint8Array(hostWords.buffer.slice(byteOffset, byteOffset + byteLength));
    if (!stored || !byteLength) return new Uint8Array(byteLength);
    const rect = spanOf(byteOffset >> 4, (byteOffset + byteLength - 1) >> 4, width);
    const bytes = await gpu.read(stored, rect);
    const skipped = byteOffset - 16 * (rect.y * width + rect.x);
    return bytes.length === byteLength ? bytes : bytes.slice(skipped, skipped + byteLength);
  }

  clear(byteOffset: number, byteLength: number): void {
    if (byteLength === this.byteLength) this.reset();
    else if (this.hostWords) this.write(new Uint8Array(byteLength), byteOffset);
    else if (this.stored) this.moveRange(byteOffset, byteLength, { value: [0, 0, 0, 0] });
  }

  copyFrom(source: GlBuffer, sourceOffset: number, byteOffset: number, byteLength: number): void {
    if (source.hostWords)
      return this.write(new Uint8Array(source.hostWords.buffer, sourceOffset, byteLength), byteOffset);
    if (!source.stored || !byteLength) return this.clear(byteOffset, byteLength);
    if (source.format === 'rgba32ui') this.requireBits();
    if (byteLength === this.byteLength && byteLength === source.byteLength && this.format === source.format) {
      const next = this.gpu.acquire(this.width, this.height, this.format);
      this.gpu.copy(source.sheet, next);
      return this.commit(next);
    }
    this.moveRange(byteOffset, byteLength, { gap: (sourceOffset - byteOffset) / 4 }, source.sheet);
  }

  destroy(): void {
    this.replace();
    this.touch();
  }

  private get isSmall(): boolean {
    return this.byteLength <= MAX_HOST_COPY_BYTES;
  }

  private reset(): void {
    this.replace();
    this.hostWords = this.isSmall ? new Uint32Array(Math.ceil(this.byteLength / 4)) : undefined;
  }

  private replace(sheet?: Sheet): void {
    if (this.stored) this.gpu.release(this.stored);
    this.stored = sheet;
  }

  private moveRange(byteOffset: number, byteLength: number, uniforms: Uniforms, source?: Sheet): void {
    const { sheet } = this;
    for (const piece of piecesOf(byteOffset / 4, (byteOffset + byteLength) / 4, this.width)) {
      this.move(sheet, piece, uniforms, source);
    }
    this.touch();
  }

  private move(target: Sheet, piece: Partial<Piece>, uniforms: Uniforms, source?: Sheet): void {
    const reading = source && { ...listUniforms('source', source), lastTexel: source.width * source.height - 1 };
    this.gpu.draw({
      ...piece,
      fragment: moveShader(target, source),
      uniforms: { ...uniforms, ...reading, targetShift: log2Width(target) },
      targets: [target],
    });
  }
}
