// For a job with far more words than records: it is sorted as any other, and its totals are then drawn as points.
import { log2Width, type Sheet } from '../device/sheet.js';
import { HEADER } from '../glsl/header.js';
import type { AtomicResults } from './job.js';
import { sorting } from './methods.js';
import type { Order } from './sort.js';
import { declare, type Work } from './work.js';

const POINT_COLOUR = `${HEADER}flat in uint value;
out uvec4 result;
void main() {
  result = uvec4(value);
}`;

/** The last slot of each address draws its word in place. There is a draw for each channel, to spare the others. */
function scatter(work: Work, { keys, quads }: Order, sums: Sheet): void {
  const { destination } = work.job;
  const applying = `uvec4 key = keys(index);
  uvec4 total = sums(index);
  return uvec4(${[...'xyzw'].map((slot) => `apply(oldWord(key.${slot}), total.${slot})`).join(', ')});`;
  const values = work.map(quads, { keys, sums }, applying);
  const { sheet } = destination;
  const inputs = { keys, values, quads, shift: log2Width(sheet), height: sheet.height, channel: 0 };
  const [declarations, uniforms] = declare(inputs);
  const vertex = `${declarations}flat out uint value;
void main() {
  int next = gl_VertexID + 1;
  uint key = keys(gl_VertexID >> 2)[gl_VertexID & 3];
  bool drawn = key != NONE && int(key & 3u) == channel && (next == 4 * quads || keys(next >> 2)[next & 3] != key);
  int texel = int(key >> 2);
  vec2 centre = vec2(texel & ((1 << shift) - 1), texel >> shift) + 0.5;
  value = values(gl_VertexID >> 2)[gl_VertexID & 3];
  gl_Position = drawn ? vec4(centre / vec2(1 << shift, height) * 2.0 - 1.0, 0, 1) : vec4(4, 4, 4, 1);
  gl_PointSize = 1.0;
}`;
  for (let channel = 0; channel < 4; channel++) {
    work.gpu.draw({
      vertex,
      fragment: POINT_COLOUR,
      uniforms: { ...uniforms, channel },
      targets: [sheet],
      points: 4 * quads,
      colorMask: [0, 1, 2, 3].map((i) => i === channel),
    });
  }
  destination.touch();
}

export function apply(work: Work): AtomicResults | undefined {
  return sorting.code.apply(work, work.gpu.abilities.points ? scatter : undefined);
}
