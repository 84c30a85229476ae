// Every buffer is bound as u32s. A rank is a u32 that orders as the element does, and gives its bits back exactly.
// For floats the order is -Infinity to -0, then 0 to Infinity, then every NaN.

const U32 = 0u;
const I32 = 1u;
const F32 = 2u;
override TYPE: u32 = U32;

const SIGN = vec4u(0x80000000u);
// Subtracting this wraps the NaNs that have a sign round to the top.
const NEGATIVE_NANS = 0x7fffffu;

fn toRanks(bits: vec4u) -> vec4u {
  if (TYPE == F32) {
    return select(bits | SIGN, ~bits, bits >= SIGN) - NEGATIVE_NANS;
  }
  return select(bits, bits ^ SIGN, TYPE == I32);
}

fn fromRanks(ranks: vec4u) -> vec4u {
  if (TYPE == F32) {
    let shifted = ranks + NEGATIVE_NANS;
    return select(~shifted, shifted ^ SIGN, shifted >= SIGN);
  }
  return toRanks(ranks);
}
