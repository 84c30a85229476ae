// A wide shader does the work of four neighbouring fragments in one, and writes each one's texel to its own target.
import { times } from '../../../ir/flat/expr.js';
import { LANE_COUNT } from '../../../ir/flat/lanes.js';
import type { Gpu } from '../device/gpu.js';
import type { Pass } from '../device/pass.js';
import type { Rect } from '../device/sheet.js';
import { HEADER } from '../glsl/header.js';
import type { Task } from '../task.js';

export function mayBeWide(gpu: Gpu, { x, width }: Rect): boolean {
  return gpu.abilities.maxAttachments >= LANE_COUNT && x % LANE_COUNT === 0 && width % LANE_COUNT === 0;
}

function weaveShader(floats: boolean): string {
  const fetch = (lane: number): string => `texelFetch(lane${lane}, at, 0)`;
  return `${HEADER}${times(LANE_COUNT, (lane) => `uniform usampler2D lane${lane};\n`).join('')}out ${floats ? '' : 'u'}vec4 result;
void main() {
  int lane = int(gl_FragCoord.x) & 3;
  ivec2 at = ivec2(gl_FragCoord.xy) >> ivec2(2, 0);
  uvec4 bits = lane == 0 ? ${fetch(0)} : lane == 1 ? ${fetch(1)} : lane == 2 ? ${fetch(2)} : ${fetch(3)};
  result = ${floats ? 'uintBitsToFloat(bits)' : 'bits'};
}`;
}

/** Has `draw` fill four narrow sheets, and weaves their columns into the pass's own target. */
export function* drawWide(gpu: Gpu, pass: Pass & { rect: Rect }, draw: (narrow: Pass, lanes: number) => Task): Task {
  const { targets, rect } = pass;
  const [{ width, height, format }] = targets;
  const sheets = times(LANE_COUNT, () => gpu.acquire(width / LANE_COUNT, height, 'rgba32ui'));
  try {
    const narrow = { ...rect, x: rect.x / LANE_COUNT, width: rect.width / LANE_COUNT };
    yield* draw({ ...pass, targets: sheets, rect: narrow }, LANE_COUNT);
    const uniforms = Object.fromEntries(sheets.map((sheet, lane) => [`lane${lane}`, sheet]));
    gpu.draw({ fragment: weaveShader(format === 'rgba32f'), uniforms, targets, rect });
  } finally {
    for (const sheet of sheets) gpu.release(sheet);
  }
}
