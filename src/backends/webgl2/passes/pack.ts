import type { Gpu, Sheet } from '../device/gpu.js';
import { log2Width, sheetShapeFor } from '../device/sheet.js';
import { listReader, listUniforms, OWN_INDEX } from '../device/words.js';
import { HEADER } from '../glsl/header.js';

/** A list of texels, which starts at the texel `first` of its sheet. */
export interface Listed {
  readonly sheet: Sheet;
  readonly first: number;
}

function copyShader(floats: boolean): string {
  return `${HEADER}${OWN_INDEX}${listReader('source', floats)}uniform int gap;
out uvec4 result;
void main() { result = source(ownIndex() - gap); }`;
}

/** Copies lists into one pooled sheet of bits, which takes one texture unit. The caller releases it. */
export function packSheets(gpu: Gpu, lists: readonly Listed[]): Listed[] {
  if (!lists.length) return [];
  const areas = lists.map(({ sheet }) => sheet.width * sheet.height);
  const { width } = sheetShapeFor(
    areas.reduce((sum, area) => sum + area),
    gpu.abilities.maxTextureSize,
  );
  const heights = areas.map((area) => Math.ceil(area / width));
  const target = gpu.acquire(
    width,
    heights.reduce((sum, height) => sum + height),
    'rgba32ui',
  );
  let y = 0;
  return lists.map(({ sheet, first }, i) => {
    const gap = y * width;
    gpu.draw({
      fragment: copyShader(sheet.format === 'rgba32f'),
      uniforms: { ...listUniforms('source', sheet), gap, targetShift: log2Width(target) },
      targets: [target],
      rect: { x: 0, y, width, height: heights[i] },
    });
    y += heights[i];
    return { sheet: target, first: first + gap };
  });
}
