// All the points of a draw may rightly be clipped, and to an occlusion query that looks like a dropped draw. So a
// watched draw starts with a witness: one more point or triangle, which gives the first texel the value that it has.
import type { Gpu } from './gpu.js';
import type { Pass } from './pass.js';
import type { Sheet } from './sheet.js';

function witnessedVertex(vertex: string, corners: number): string {
  const opening = `uniform int firstVertex;
uniform vec2 witnessReach;
flat out int isWitness;
void main() {
  bool witness = gl_VertexID < ${corners};
  int vertexIndex = firstVertex + max(gl_VertexID - ${corners}, 0);
  isWitness = witness ? 1 : 0;`;
  const corner = corners > 1 ? 'vec2(gl_VertexID & 1, gl_VertexID >> 1) * 1.5' : 'vec2(0.5)';
  return vertex
    .replace(/gl_VertexID/g, 'vertexIndex')
    .replace('void main() {', opening)
    .replace('gl_Position =', `$& witness ? vec4(${corner} * witnessReach - 1.0, 0, 1) :`)
    .replace('gl_PointSize =', '$& witness ? 1.0 :');
}

function witnessedFragment(fragment: string, restores: boolean): string {
  const [output, type, u] = /out ((u?)vec4) result;/.exec(fragment)!;
  const declarations = `flat in int isWitness;
uniform ${u}sampler2D firstTexel;
out ${type} drawn;
${type} result = ${type}(0);`;
  return `${fragment.replace(output, declarations).replace('void main()', 'void shade()')}
void main() {
  if (isWitness == 0) shade();
  ${restores ? 'else result = texelFetch(firstTexel, ivec2(0), 0);' : ''}
  drawn = result;
}`;
}

/**
 * A pass that draws a witness, and then `count` of the points or triangles of `pass`, starting at `first`. `firstTexel`
 * holds a copy of that texel. A pass that blends needs none, since blending zero changes nothing.
 */
function witnessed(pass: Pass, first: number, count: number, firstTexel?: Sheet): Pass {
  const [{ width, height }] = pass.targets;
  const corners = pass.points === undefined ? 3 : 1;
  const uniforms = { firstVertex: first * corners, witnessReach: [2 / width, 2 / height] };
  return {
    ...pass,
    vertex: witnessedVertex(pass.vertex!, corners),
    fragment: witnessedFragment(pass.fragment, !!firstTexel),
    uniforms: { ...pass.uniforms, ...uniforms, ...(firstTexel && { firstTexel }) },
    ...(corners > 1 ? { triangles: count + 1 } : { points: count + 1 }),
  };
}

/** Draws the `total` points or triangles of a pass in watched slices. `cost` is the estimated nanoseconds for each. */
export function drawWitnessed(gpu: Gpu, pass: Pass, total: number, cost: number): void {
  const { watchdog } = gpu;
  const [target] = pass.targets;
  const most = Math.ceil(watchdog.longestSlice / cost);
  const firstTexel = pass.blends ? undefined : gpu.acquire(1, 1, target.format);
  for (let first = 0; first < total; first += most) {
    const count = Math.min(total - first, most);
    if (firstTexel) gpu.copy(target, firstTexel, { x: 0, y: 0, width: 1, height: 1 });
    watchdog.watch(count * cost, () => gpu.draw(witnessed(pass, first, count, firstTexel)));
    gpu.gl.flush();
  }
  if (firstTexel) gpu.release(firstTexel);
}
