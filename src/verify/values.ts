// A binding as a flat list of numbers: the words of a buffer, or the channels of a texture.
import type { HostBinding } from '../core/verification-types.js';
import { fromHalfBits } from '../ir/half.js';
import { offsetOfPart, sizeOf, strideOf } from '../ir/layout.js';
import type { Global } from '../ir/nodes.js';
import { formatInfo, type FormatInfo } from '../ir/texture-formats.js';
import { partCount, partType, type PointerType, type ScalarKind, type Type } from '../ir/types.js';
import { LEAST_NORMAL } from './accuracy.js';

/** Values at even steps: one member of each element of an array. */
export interface Column {
  readonly first: number;
  readonly stride: number;
  readonly count: number;
}

export interface ValueLayout {
  /** The first column of each outermost array. What is in no array is a list of one element. */
  readonly lists: readonly Column[];
  /** How many values one address of the interpreter holds. */
  readonly perAddress: number;
  decode(bytes: Uint8Array): Float64Array;
  isFloat(index: number): boolean;
  /** The difference that is allowed whatever the kernel does. */
  slack(index: number, expected: number, tolerance: number): number;
  /** As WGSL would name the value, after the variable's name. */
  pathOf(index: number): string;
}

const KINDS: readonly ScalarKind[] = ['u32', 'i32', 'f32'];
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

/** Padding stays 0, and so is compared as a u32. */
function markKinds(kinds: Uint8Array, type: Type, at: number): void {
  if (type.form === 'scalar' || type.form === 'atomic') {
    kinds[at] = KINDS.indexOf(type.kind);
  } else if (type.form === 'array') {
    const stride = strideOf(type) / 4;
    const end = at + stride * (type.count ?? Math.floor((kinds.length - at) / stride));
    markKinds(kinds, type.element, at);
    for (let word = at + stride; word < end; word++) kinds[word] = kinds[word - stride];
  } else {
    for (let i = 0; i < partCount(type); i++) markKinds(kinds, partType(type, i), at + offsetOfPart(type, i) / 4);
  }
}

function listsOf(type: Type, first: number, wordCount: number): Column[] {
  if (type.form === 'struct')
    return type.members.flatMap((member) => listsOf(member.type, first + member.offset / 4, wordCount));
  if (type.form !== 'array') return [{ first, stride: sizeOf(type) / 4, count: 1 }];
  const stride = strideOf(type) / 4;
  return [{ first, stride, count: type.count ?? Math.floor((wordCount - first) / stride) }];
}

function pathWithin(type: Type, offset: number): string {
  const unused = ' (padding)';
  if (type.form === 'scalar' || type.form === 'atomic') return offset ? unused : '';
  if (type.form === 'struct') {
    const member = type.members.filter((candidate) => candidate.offset <= offset).pop() ?? type.members[0];
    return `.${member.name}${pathWithin(member.type, offset - member.offset)}`;
  }
  const index = Math.floor(offset / strideOf(type));
  if (index >= (partCount(type) || Infinity)) return unused;
  const name = type.form === 'vector' ? `.${'xyzw'[index]}` : `[${index}]`;
  return name + pathWithin(partType(type), offset % strideOf(type));
}

function bufferLayout(type: Type, byteLength: number): ValueLayout {
  const kinds = new Uint8Array(byteLength >> 2);
  markKinds(kinds, type, 0);
  const isFloat = (index: number): boolean => KINDS[kinds[index]] === 'f32';
  return {
    lists: listsOf(type, 0, kinds.length),
    perAddress: 1,
    decode({ buffer, byteOffset }): Float64Array {
      const views = [Uint32Array, Int32Array, Float32Array].map(
        (View) => new View(buffer as ArrayBuffer, byteOffset, kinds.length),
      );
      return new Float64Array(kinds.length).map((_, index) => views[kinds[index]][index]);
    },
    isFloat,
    slack: (index, _, tolerance) => (isFloat(index) ? Math.max(tolerance, LEAST_NORMAL) : 0),
    pathOf: (index) => pathWithin(type, index * 4),
  };
}

/** Gives what `read()` would, except that halves become numbers. */
function decodeChannels({ bits, encoding }: FormatInfo, { buffer, byteOffset, byteLength }: Uint8Array): Float64Array {
  const signed = encoding === 'sint' || encoding === 'snorm';
  const integers = signed ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  const View = encoding === 'float' && bits === 32 ? Float32Array : integers[bits >> 4];
  const values = new Float64Array(new View(buffer as ArrayBuffer, byteOffset, (byteLength * 8) / bits));
  if (encoding !== 'float' || bits === 32) return values;
  return values.map((half) => Math.max(-HALF_OVERFLOW, Math.min(fromHalfBits(half), HALF_OVERFLOW)));
}

function textureLayout({ shape, levels }: HostBinding & { kind: 'texture' }): ValueLayout {
  const info = formatInfo(shape.format);
  const { channels, bits, encoding, kind, bytesPerTexel, blueFirst } = info;
  const [width, height, depth] = shape.size;
  return {
    lists: [{ first: 0, stride: channels, count: levels[0].length / bytesPerTexel }],
    perAddress: channels,
    decode: (bytes) => decodeChannels(info, bytes),
    isFloat: () => kind === 'f32',
    slack(_, expected, tolerance): number {
      if (kind !== 'f32') return 0;
      // A device may round a stored channel either way, and may flush a tiny one.
      if (encoding !== 'float') return Math.max(1, tolerance * (encoding === 'unorm' ? 255 : 127));
      return Math.max(tolerance, bits === 16 ? Math.max(Math.abs(expected) * 2 ** -10, 2 ** -14) : LEAST_NORMAL);
    },
    pathOf(index): string {
      const texel = Math.floor(index / channels);
      const place = [texel % width, Math.floor(texel / width) % height, Math.floor(texel / width / height)];
      return `[${place.slice(0, depth > 1 ? 3 : 2).join(', ')}].${(blueFirst ? 'bgra' : 'rgba')[index % channels]}`;
    },
  };
}

export function layoutOf(global: Global, binding: HostBinding): ValueLayout {
  if (binding.kind === 'texture') return textureLayout(binding);
  return bufferLayout((global.type as PointerType).target, bytesOf(binding).length);
}
