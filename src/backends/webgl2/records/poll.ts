import type { Gpu } from '../device/gpu.js';
import { log2Width, sheetShapeFor, wordsOf, type Sheet } from '../device/sheet.js';
import { listReader, listUniforms, OWN_INDEX } from '../device/words.js';
import { HEADER } from '../glsl/header.js';

const SLOTS_PER_FRAGMENT = 256;

const ANY_IN_BLOCK = `${HEADER}${OWN_INDEX}${listReader('flags')}uniform int slots;
out uvec4 result;
void main() {
  uvec4 found = uvec4(0);
  int first = ownIndex() * ${SLOTS_PER_FRAGMENT};
  for (int slot = first; slot < min(first + ${SLOTS_PER_FRAGMENT}, slots); slot++) found |= flags(slot);
  result = found;
}`;

/** Reads back whether a channel of a scratch sheet is set in any slot. */
export async function anySlotSet(gpu: Gpu, flags: Sheet, channel: number, slots: number): Promise<boolean> {
  const { width, height } = sheetShapeFor(Math.ceil(slots / SLOTS_PER_FRAGMENT), gpu.abilities.maxTextureSize);
  const target = gpu.acquire(width, height, 'rgba32ui');
  gpu.draw({
    fragment: ANY_IN_BLOCK,
    uniforms: { ...listUniforms('flags', flags), slots, targetShift: log2Width(target) },
    targets: [target],
  });
  const reading = gpu.read(target);
  gpu.release(target);
  return wordsOf(await reading).some((word, i) => i % 4 === channel && word !== 0);
}
