// WebAssembly instructions, as trees of bytes in stack order.
import { toBits } from '../../../ir/primitives.js';

export const I32 = 0x7f;
export const F32 = 0x7d;
export const V128 = 0x7b;
export type ValueType = typeof I32 | typeof F32 | typeof V128;

/** A variable. Many share one of the function's locals, by when each is live. */
export interface Local {
  readonly type: ValueType;
  /** Positions in the code. A local that is set before the code starts, at -1, lives for ever. */
  readonly first: number;
  last: number;
  /** A loop that reads it but does not define it, and so keeps it live to its own end. */
  loop?: { readonly end: number };
  index: number;
}

/** A number is a byte, and a local stands for reading it. */
export type Wasm = number | Local | readonly Wasm[];

export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 127] : [(value & 127) | 128, ...signed(value >> 7)];
}

export type Instruction = (...operands: Wasm[]) => Wasm;
type Access = (offset: number, ...operands: Wasm[]) => Wasm;

const plain =
  (...opcode: number[]): Instruction =>
  (...operands) => [operands, opcode];
const simd = (opcode: number): Instruction => plain(0xfd, ...unsigned(opcode));
/** Every access is aligned to a word. */
const access =
  (...opcode: number[]): Access =>
  (offset, ...operands) => [operands, opcode, 2, unsigned(offset)];
const bytesOf = (word: number): number[] => [word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24];

/** Takes the value if true, the value if false, and the condition. */
export const select = plain(0x1b);

export const i32 = {
  const: (value: number): Wasm => [0x41, signed(value | 0)],
  load: access(0x28),
  store: access(0x36),
  eqz: plain(0x45),
  eq: plain(0x46),
  ne: plain(0x47),
  ltS: plain(0x48),
  ltU: plain(0x49),
  clz: plain(0x67),
  popcnt: plain(0x69),
  add: plain(0x6a),
  sub: plain(0x6b),
  mul: plain(0x6c),
  divS: plain(0x6d),
  divU: plain(0x6e),
  remS: plain(0x6f),
  remU: plain(0x70),
  and: plain(0x71),
  or: plain(0x72),
  xor: plain(0x73),
  shl: plain(0x74),
  shrS: plain(0x75),
  shrU: plain(0x76),
  reinterpret: plain(0xbc),
  truncS: plain(0xfc, 0),
  truncU: plain(0xfc, 1),
};

export const f32 = {
  const: (value: number): Wasm => [0x43, bytesOf(toBits(value, 'f32'))],
  load: access(0x2a),
  store: access(0x38),
  eq: plain(0x5b),
  ne: plain(0x5c),
  lt: plain(0x5d),
  le: plain(0x5f),
  abs: plain(0x8b),
  neg: plain(0x8c),
  ceil: plain(0x8d),
  floor: plain(0x8e),
  trunc: plain(0x8f),
  nearest: plain(0x90),
  sqrt: plain(0x91),
  add: plain(0x92),
  sub: plain(0x93),
  mul: plain(0x94),
  div: plain(0x95),
  convertS: plain(0xb2),
  convertU: plain(0xb3),
  reinterpret: plain(0xbe),
};

export const atomic = {
  add: access(0xfe, 0x1e),
  sub: access(0xfe, 0x25),
  and: access(0xfe, 0x2c),
  or: access(0xfe, 0x33),
  xor: access(0xfe, 0x3a),
  exchange: access(0xfe, 0x41),
  compareExchange: access(0xfe, 0x48),
};

export const v128 = {
  const: (words: readonly number[]): Wasm => [0xfd, 12, words.map(bytesOf)],
  load: access(0xfd, 0),
  loadSplat: access(0xfd, 9),
  loadFirst: access(0xfd, 92),
  loadLane: (offset: number, address: Wasm, vector: Wasm, lane: number): Wasm => [
    access(0xfd, 86)(offset, address, vector),
    lane,
  ],
  store: access(0xfd, 11),
  storeLane: (offset: number, address: Wasm, vector: Wasm, lane: number): Wasm => [
    access(0xfd, 90)(offset, address, vector),
    lane,
  ],
  /** Picks four of the eight words of two vectors. */
  shuffle: (a: Wasm, b: Wasm, words: readonly number[]): Wasm => [
    [a, b, 0xfd, 13],
    words.map((word) => [0, 1, 2, 3].map((byte) => 4 * word + byte)),
  ],
  not: simd(77),
  and: simd(78),
  andNot: simd(79),
  or: simd(80),
  xor: simd(81),
  select: simd(82),
  anyTrue: simd(83),
};

export const i32x4 = {
  splat: simd(17),
  extract: (vector: Wasm, lane: number): Wasm => [vector, 0xfd, 27, lane],
  replace: (vector: Wasm, lane: number, value: Wasm): Wasm => [vector, value, 0xfd, 28, lane],
  eq: simd(55),
  ltS: simd(57),
  ltU: simd(58),
  abs: simd(160),
  neg: simd(161),
  allTrue: simd(163),
  shl: simd(171),
  shrS: simd(172),
  shrU: simd(173),
  add: simd(174),
  sub: simd(177),
  mul: simd(181),
  minS: simd(182),
  minU: simd(183),
  maxS: simd(184),
  maxU: simd(185),
  truncS: simd(248),
  truncU: simd(249),
};

export const f32x4 = {
  splat: simd(19),
  eq: simd(65),
  ne: simd(66),
  lt: simd(67),
  le: simd(69),
  ceil: simd(103),
  floor: simd(104),
  trunc: simd(105),
  nearest: simd(106),
  abs: simd(224),
  neg: simd(225),
  sqrt: simd(227),
  add: simd(228),
  sub: simd(229),
  mul: simd(230),
  div: simd(231),
  /** Each gives its first operand if either is a NaN. */
  pmin: simd(234),
  pmax: simd(235),
  convertS: simd(250),
  convertU: simd(251),
};
