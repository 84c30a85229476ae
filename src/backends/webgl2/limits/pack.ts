// Past the device's texture units, buffers are copied into one sheet before a pass.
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
export function choosePacked(sheets: readonly Memory[], { abilities: { textureUnits }, storageOf }: Target): Memory[] {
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

/** Copies of `sheets` in one sheet of bits. Each starts at the texel that `gaps` has for it. */
interface Pack {
  readonly sheets: readonly Sheet[];
  readonly gaps: readonly number[];
  readonly target: Sheet;
}

function pack(gpu: Gpu, sheets: readonly Sheet[]): Pack {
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
  const gaps = sheets.map((sheet, i) => {
    const gap = y * width;
    gpu.draw({
      fragment: copyShader(sheet.format === 'rgba32f'),
      uniforms: { ...listUniforms('source', sheet), gap, targetShift: log2Width(target) },
      targets: [target],
      rect: { x: 0, y, width, height: heights[i] },
    });
    y += heights[i];
    return gap;
  });
  return { sheets, gaps, target };
}

/** Has the last pack, while `sharingPacks` runs. */
const shelves = new WeakMap<Gpu, { last?: Pack }>();

/** Lets the draws of `passes` use one pack in turn. None of them may write to a sheet that another reads. */
export function* sharingPacks(gpu: Gpu, passes: Task): Task {
  const shelf: { last?: Pack } = {};
  shelves.set(gpu, shelf);
  try {
    yield* passes;
  } finally {
    shelves.delete(gpu);
    if (shelf.last) gpu.release(shelf.last.target);
  }
}

function* drawFromPack(gpu: Gpu, packed: readonly Memory[], uniforms: Uniforms, drawing: Task): Task {
  const shelf = shelves.get(gpu)!;
  const sheets = packed.map(({ name }) => uniforms[`${name}_sheet`] as Sheet);
  if (shelf.last && !sheets.every((sheet) => shelf.last!.sheets.includes(sheet))) {
    gpu.release(shelf.last.target);
    shelf.last = undefined;
  }
  const { sheets: copied, gaps, target } = (shelf.last ??= pack(gpu, sheets));
  packed.forEach(({ name }, i) => {
    const [first] = uniforms[`${name}_grid`] as number[];
    Object.assign(uniforms, bufferUniforms(name, target, first + gaps[copied.indexOf(sheets[i])]));
  });
  uniforms.packedSheet = target;
  yield* drawing;
}

/** Copies buffers into one sheet, which takes one texture unit, and turns the `uniforms` of `drawing` to it. */
export function whilePacked(gpu: Gpu, packed: readonly Memory[], uniforms: Uniforms, drawing: Task): Task {
  const task = drawFromPack(gpu, packed, uniforms, drawing);
  return shelves.has(gpu) ? task : sharingPacks(gpu, task);
}
