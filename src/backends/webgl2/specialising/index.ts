// Chooses the best shader for a draw that does much work, and times it. It is loaded with the first such draw.
import type { Memory } from '../../../ir/flat/expr.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { contains } from '../../../ir/flat/statements.js';
import type { Gpu } from '../device/gpu.js';
import type { Uniforms } from '../device/pass.js';
import type { Rect } from '../device/sheet.js';
import type { Shader } from '../glsl/shader.js';
import { lanes, loops, seek } from '../parts.js';
import type { Task } from '../task.js';
import { tuning } from '../tuning.js';
import { Specialiser } from './specialiser.js';

export { drawTimed } from './timed-slices.js';

const specialisers = new WeakMap<Shader, Specialiser | undefined>();
const linked = new WeakSet<Shader>();

/** The general shader is always right, so nothing is given wherever a better one does not link. */
export function* specialise(
  gpu: Gpu,
  general: Shader,
  host: HostValues,
  uniforms: Uniforms,
  rect: Rect,
  operations: number,
): Task<Shader | undefined> {
  if (!specialisers.has(general)) {
    // A shader may have a loop that its kernel lacks, to clear a local array.
    const hasLoop = contains(general.draft.region.body, 'loop');
    if (hasLoop) yield* seek(loops);
    specialisers.set(general, hasLoop && !loops.loaded ? undefined : new Specialiser(general.draft));
  }
  const specialiser = specialisers.get(general);
  const worthWidening =
    !!specialiser?.hasLoop && Math.min(rect.width * rect.height, operations) >= tuning.worthWidening;
  if (worthWidening) yield* seek(lanes);
  const grids = new Map<Memory, string>();
  for (const memory of general.memories) {
    const grid = uniforms[`${memory.name}_grid`] as number[] | undefined;
    if (grid) grids.set(memory, grid.join(', '));
  }
  const shader = specialiser?.choose(host, rect, grids, worthWidening && !!lanes.loaded?.mayBeWide(gpu, rect));
  if (!shader || linked.has(shader)) return shader;
  yield gpu.prepare(shader.fragment).then(
    () => linked.add(shader),
    () => specialisers.set(general, undefined),
  );
  return linked.has(shader) ? shader : undefined;
}
