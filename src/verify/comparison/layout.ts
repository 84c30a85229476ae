// A binding as a flat list of values: the words of a buffer (their halves, if it holds an f16), or the channels of a texture.
import type { HostBinding } from '../../core/verification-types.js';
import { fromHalfBits } from '../../ir/half.js';
import { unitOf } from '../../ir/halves/units.js';
import { offsetOfPart, strideOf } from '../../ir/layout.js';
import type { Global } from '../../ir/nodes.js';
import { formatInfo } from '../../ir/texture-formats.js';
import { partCount, partType, type PointerType, type Type } from '../../ir/types.js';
import { pathWithin, texelPath } from '../addresses.js';
import { FORMATS, ROUNDING } from '../bounds/accuracy.js';

/** An outermost array, in values. */
export interface List {
  readonly first: number;
  readonly stride: number;
  readonly count: number;
}

export interface ValueLayout {
  readonly count: number;
  readonly lists: readonly List[];
  /** Gives each value as `read()` would, except that halves become numbers. */
  reader(bytes: Uint8Array): (index: number) => number;
  isFloat(index: number): boolean;
  /** The size at which a float overflows while it is worked out. */
  largest(index: number): number;
  isAtomic(index: number): boolean;
  /** How far a float may be off once it is stored, if it may be off by `bound` before. */
  allowance(expected: number, bound: number): number;
  /** As WGSL would name the value, after the variable's name. */
  pathOf(index: number): string;
}

/** The kinds of value. In a buffer that is listed by halves of words, the second half of a 32-bit value is `COVERED`. */
const [PADDING, UNSIGNED, SIGNED, FLOAT, HALF, COVERED, ATOMIC] = [0, 1, 2, 3, 4, 5, 8];
const CODES = { bool: UNSIGNED, u32: UNSIGNED, i32: SIGNED, f32: FLOAT, f16: HALF };
/** Past the largest half. A value too large may be stored as either. */
const HALF_OVERFLOW = 65536;

/** All the bytes of a binding, at the start of a buffer of their own or at a multiple of 4. */
export function bytesOf(binding: HostBinding): Uint8Array {
  const parts = binding.kind === 'bytes' ? [binding.bytes] : binding.kind === 'texture' ? binding.levels : [];
  if (parts.length === 1 && parts[0].byteOffset % 4 === 0) return parts[0];
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

function markKinds(kinds: Uint8Array, unit: number, type: Type, at: number): void {
  if (type.form === 'scalar' || type.form === 'atomic') {
    kinds[at] = CODES[type.kind] | (type.form === 'atomic' ? ATOMIC : 0);
    if (unit === 2 && type.kind !== 'f16') kinds[at + 1] = COVERED;
  } else if (type.form === 'array') {
    const stride = strideOf(type) / unit;
    const end = at + stride * (type.count ?? Math.floor((kinds.length - at) / stride));
    markKinds(kinds, unit, type.element, at);
    for (let done = stride; at + done < end; done *= 2)
      kinds.copyWithin(at + done, at, Math.min(at + done, end - done));
  } else {
    for (let i = 0; i < partCount(type); i++)
      markKinds(kinds, unit, partType(type, i), at + offsetOfPart(type, i) / unit);
  }
}

function listsOf(type: Type, first: number, total: number, unit: number): List[] {
  if (type.form === 'struct')
    return type.members.flatMap((member) => listsOf(member.type, first + member.offset / unit, total, unit));
  if (type.form !== 'array') return [];
  const stride = strideOf(type) / unit;
  return [{ first, stride, count: type.count ?? Math.floor((total - first) / stride) }];
}

function bufferLayout(type: Type, byteLength: number, unit: number): ValueLayout {
  const kinds = new Uint8Array(Math.floor(byteLength / unit));
  markKinds(kinds, unit, type, 0);
  return {
    count: kinds.length,
    lists: listsOf(type, 0, kinds.length, unit),
    reader({ buffer, byteOffset }) {
      const words = new Int32Array(buffer, byteOffset, byteLength >> 2);
      const floats = new Float32Array(buffer, byteOffset, byteLength >> 2);
      const wordAt = (word: number, kind: number): number =>
        kind === FLOAT ? floats[word] : (kind & ~ATOMIC) === SIGNED ? words[word] : words[word] >>> 0;
      if (unit === 4) return (index) => wordAt(index, kinds[index]);
      const halves = new Uint16Array(buffer, byteOffset, kinds.length);
      return (index) => {
        const kind = kinds[index];
        if (kind === HALF) return fromHalfBits(halves[index]);
        return kind === PADDING ? halves[index] : kind === COVERED ? 0 : wordAt(index / 2, kind);
      };
    },
    isFloat: (index) => kinds[index] === FLOAT || kinds[index] === HALF,
    largest: (index) => FORMATS[kinds[index] === HALF ? 'f16' : 'f32'].largest,
    isAtomic: (index) => kinds[index] >= ATOMIC,
    allowance: (_, bound) => bound,
    pathOf: (index) => pathWithin(type, index * unit),
  };
}

function textureLayout({ shape, levels }: HostBinding & { kind: 'texture' }): ValueLayout {
  const { channels, bits, encoding, kind, bytesPerTexel, blueFirst } = formatInfo(shape.format);
  const texels = levels[0].length / bytesPerTexel;
  const signed = encoding === 'sint' || encoding === 'snorm';
  const integers = signed ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  const isHalf = encoding === 'float' && bits === 16;
  return {
    count: texels * channels,
    lists: [{ first: 0, stride: channels, count: texels }],
    reader({ buffer, byteOffset }) {
      const View = encoding === 'float' && !isHalf ? Float32Array : integers[bits >> 4];
      const stored = new View(buffer as ArrayBuffer, byteOffset, texels * channels);
      if (!isHalf) return (index) => stored[index];
      return (index) => Math.max(-HALF_OVERFLOW, Math.min(fromHalfBits(stored[index]), HALF_OVERFLOW));
    },
    isFloat: () => kind === 'f32',
    largest: () => FORMATS.f32.largest,
    isAtomic: () => false,
    allowance(expected, bound): number {
      // A device may round a stored channel either way, and may flush a tiny one.
      if (encoding !== 'float') return Math.floor(bound * (signed ? 127 : 255) + ROUNDING);
      if (!isHalf) return bound;
      const { ulp, leastNormal } = FORMATS.f16;
      const step = ulp * 2 ** Math.floor(Math.log2(Math.abs(expected) + bound));
      return Math.max(
        Math.abs(expected) - bound < leastNormal ? bound + leastNormal : 0,
        step && step * Math.floor(bound / step + ROUNDING),
      );
    },
    pathOf: (index) =>
      `${texelPath(shape, Math.floor(index / channels))}.${(blueFirst ? 'bgra' : 'rgba')[index % channels]}`,
  };
}

export function layoutOf(global: Global, binding: HostBinding): ValueLayout {
  if (binding.kind === 'texture') return textureLayout(binding);
  return bufferLayout((global.type as PointerType).target, bytesOf(binding).length, unitOf(global));
}
