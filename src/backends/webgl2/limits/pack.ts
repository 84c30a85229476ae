// Past the device's texture units, buffers are copied into one sheet before each pass.
import { DownlevelError } from '../../../ir/errors.js';
import type { Memory } from '../../../ir/flat/expr.js';
import type { Gpu } from '../device/gpu.js';
import { log2Width, sheetShapeFor } from '../device/sheet.js';
import { listReader, listUniforms, OWN_INDEX, type Listed } from '../device/words.js';
import { HEADER } from '../glsl/header.js';
import type { Target } from '../glsl/shader.js';

/** `sheets` are those that a shader reads, and there are too many. */
export function choosePacked(sheets: readonly Memory[], { textureUnits, storageOf }: Target): Memory[] {
  const buffers = sheets.filter((memory) => /^(floats|bits)/.test(storageOf(memory)));
  const excess = sheets.length - textureUnits + 1;
  if (excess <= buffers.length) return buffers.slice(-excess);
  throw new DownlevelError(
    'unsupported',
    `the kernel reads ${sheets.length - buffers.length} textures at once, too many for WebGL2's ${textureUnits} texture units`,
  );
}

function copyShader(floats: boolean): string {
  return `${HEADER}${OWN_INDEX}${listReader('source', floats)}uniform int gap;
out uvec4 result;
void main() { result = source(ownIndex() - gap); }`;
}

/** Copies lists into one pooled sheet of bits, which takes one texture unit. The caller releases it. */
export function packSheets(gpu: Gpu, lists: readonly Listed[]): Listed[] {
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
