// For a kernel that enables f16. An atomic would take a sort, so a lone half is stored in an overlay, and merged later.
import {
  DeviceLimitError,
  type Bindings,
  type BufferBinding,
  type DeviceKernel,
  type Explanation,
} from '../../core/backend.js';
import { overlaysOf, type Overlay } from '../../ir/flat/halves/mediump.js';
import { noteOnLoneHalves } from '../../ir/halves/notes.js';
import { inWholeWords } from '../../ir/halves/units.js';
import type { Program } from '../../ir/nodes.js';
import { GlBuffer, maxBufferSizeOn } from './device/buffer.js';
import type { Gpu } from './device/gpu.js';
import { log2Width, spanOf } from './device/sheet.js';
import { listReader, listUniforms, OWN_INDEX } from './device/words.js';
import { HEADER } from './glsl/header.js';
import { runTask, type Task } from './task.js';

export { flattenToMediump } from '../../ir/flat/halves/mediump.js';

const MERGE = `${HEADER}${OWN_INDEX}${listReader('words')}${listReader('overlay')}uniform int first;
uniform int count;
out uvec4 result;
uint merged(uint old, uvec2 pair) {
  return (pair.x == 0u ? old : pair.x) & 0xffffu | (pair.y == 0u ? old >> 16 : pair.y) << 16;
}
void main() {
  int index = ownIndex() - first;
  int at = clamp(index, 0, count - 1);
  uvec4 old = words(ownIndex());
  uvec4 low = overlay(2 * at);
  uvec4 high = overlay(2 * at + 1);
  result = index != at ? old : uvec4(merged(old.x, low.xy), merged(old.y, low.zw), merged(old.z, high.xy), merged(old.w, high.zw));
}`;

const texelsIn = ({ byteLength }: BufferBinding): number => Math.ceil(byteLength / 16);

function createOverlay(gpu: Gpu, { buffer: { name } }: Overlay, target: BufferBinding): BufferBinding {
  const byteLength = 32 * texelsIn(target);
  if (byteLength > maxBufferSizeOn(gpu)) {
    throw new DeviceLimitError(`storing single halves in '${name}' takes a buffer past the device's limit`);
  }
  return { kind: 'buffer', buffer: new GlBuffer(gpu, byteLength), byteOffset: 0, byteLength };
}

function merge(gpu: Gpu, target: BufferBinding, overlay: BufferBinding): void {
  const [words, halves] = [target, overlay].map((binding) => {
    const buffer = binding.buffer as GlBuffer;
    buffer.requireBits();
    return buffer.sheet;
  });
  const [first, count] = [target.byteOffset / 16, texelsIn(target)];
  const rect = spanOf(first, first + count - 1, words.width);
  const sheets = { ...listUniforms('words', words), ...listUniforms('overlay', halves) };
  const next = gpu.acquire(words.width, words.height, words.format);
  gpu.draw({
    fragment: MERGE,
    uniforms: { ...sheets, first, count, targetShift: log2Width(next) },
    targets: [next],
    rect,
  });
  (target.buffer as GlBuffer).commit(next, rect);
}

/** `dispatch` is given the bindings in whole words, and the overlays beside them. */
function* overlaid(
  gpu: Gpu,
  program: Program,
  given: Bindings,
  dispatch: (all: Bindings) => void | Promise<void>,
): Task {
  const bindings = new Map(given);
  for (const [global, binding] of given) {
    if (binding.kind === 'bytes') bindings.set(global, { ...binding, bytes: inWholeWords(binding.bytes) });
  }
  const pairs = overlaysOf(program).map((overlay) => {
    const target = given.get(overlay.buffer) as BufferBinding;
    const scratch = createOverlay(gpu, overlay, target);
    bindings.set(overlay, scratch);
    return [target, scratch];
  });
  try {
    const underWay = dispatch(bindings);
    if (underWay) yield underWay;
    for (const [target, scratch] of pairs) merge(gpu, target, scratch);
  } finally {
    for (const [, { buffer }] of pairs) buffer.destroy();
  }
}

/** Adds to a kernel's explanation. */
export function explainOverlays(program: Program, { passes, notes }: Explanation): Explanation {
  const overlays = overlaysOf(program);
  const cost = 'a scratch buffer of twice its size, and a pass to merge that';
  return {
    passes: [...passes, ...overlays.map(() => ({ name: 'merge the halves that were stored', code: MERGE }))],
    notes: [...notes, ...overlays.map(({ buffer }) => noteOnLoneHalves(buffer, cost))],
  };
}

/** Gives a kernel that supplies and merges the overlays itself. */
export function withOverlays(gpu: Gpu, program: Program, kernel: DeviceKernel): DeviceKernel {
  return {
    dispatch: (bindings, size) =>
      runTask(
        overlaid(gpu, program, bindings, (all) => kernel.dispatch(all, size)),
        gpu.adopted,
      ),
    explain: () => explainOverlays(program, kernel.explain()),
  };
}
