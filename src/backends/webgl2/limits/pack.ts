// Past the device's texture units, buffers are copied into one sheet before each pass.
import { DownlevelError } from '../../../ir/errors.js';
import type { Memory } from '../../../ir/flat/expr.js';
import type { Gpu } from '../device/gpu.js';
import type { Uniforms } from '../device/pass.js';
import { log2Width, sheetShapeFor, type Sheet } from '../device/sheet.js';
import { listReader, listUniforms, OWN_INDEX } from '../device/words.js';
import { bufferUniforms } from '../glsl/buffers.js';
import { HEADER } from '../glsl/header.js';
import type { Target } from '../glsl/shader.js';
import type { Task } from '../task.js';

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

/** Copies buffers into one sheet of bits, which takes one texture unit, and turns the `uniforms` of `drawing` to it. */
export function* whilePacked(gpu: Gpu, packed: readonly Memory[], uniforms: Uniforms, drawing: Task): Task {
  const sheets = packed.map(({ name }) => uniforms[`${name}_sheet`] as Sheet);
  const areas = sheets.map((sheet) => sheet.width * sheet.height);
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
  sheets.forEach((sheet, i) => {
    const gap = y * width;
    gpu.draw({
      fragment: copyShader(sheet.format === 'rgba32f'),
      uniforms: { ...listUniforms('source', sheet), gap, targetShift: log2Width(target) },
      targets: [target],
      rect: { x: 0, y, width, height: heights[i] },
    });
    y += heights[i];
    const { name } = packed[i];
    const [first] = uniforms[`${name}_grid`] as number[];
    Object.assign(uniforms, bufferUniforms(name, target, first + gap));
  });
  uniforms.packedSheet = target;
  try {
    yield* drawing;
  } finally {
    gpu.release(target);
  }
}
