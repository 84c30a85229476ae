// The built-ins that work on how a number is stored, in the notation of signatures.ts.

/** These depend on a number's width, so they have no overloads for abstract numbers or halves. */
export const BIT_BUILTINS = {
  countLeadingZeros: 'iu T T',
  countOneBits: 'iu T T',
  countTrailingZeros: 'iu T T',
  dot4I8Packed: 'u S,S Si',
  dot4U8Packed: 'u S,S S',
  extractBits: 'iu T,Su,Su T',
  firstLeadingBit: 'iu T T',
  firstTrailingBit: 'iu T T',
  insertBits: 'iu T,T,Su,Su T',
  pack2x16float: 'f 2 Su',
  pack2x16snorm: 'f 2 Su',
  pack2x16unorm: 'f 2 Su',
  pack4x8snorm: 'f 4 Su',
  pack4x8unorm: 'f 4 Su',
  pack4xI8: 'i 4 Su',
  pack4xI8Clamp: 'i 4 Su',
  pack4xU8: 'u 4 S',
  pack4xU8Clamp: 'u 4 S',
  quantizeToF16: 'f T T',
  reverseBits: 'iu T T',
  unpack2x16float: 'u S 2f',
  unpack2x16snorm: 'u S 2f',
  unpack2x16unorm: 'u S 2f',
  unpack4x8snorm: 'u S 4f',
  unpack4x8unorm: 'u S 4f',
  unpack4xI8: 'u S 4i',
  unpack4xU8: 'u S 4',
};

/** These take a float apart, or put one together. */
export const FLOAT_PART_BUILTINS = {
  frexp: 'f T ?',
  ldexp: 'f T,Ti T',
  modf: 'f T ?',
};
