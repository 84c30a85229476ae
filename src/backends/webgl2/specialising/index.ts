// Chooses the best shader for a draw that does much work. It is loaded with the first such draw.
import type { HostValues } from '../../../ir/flat/host-values.js';
import type { Gpu } from '../device/gpu.js';
import type { Rect } from '../device/sheet.js';
import type { Grids, Shader } from '../glsl/shader.js';
import { Specialiser } from './specialiser.js';
import { mayBeWide } from './wide.js';
import type { Task } from '../task.js';

export { drawWide } from './wide.js';

const specialisers = new WeakMap<Shader, Specialiser | undefined>();
const linked = new WeakSet<Shader>();

/** The general shader is always right, so nothing is given wherever a better one does not link. */
export function* specialise(
  gpu: Gpu,
  general: Shader,
  host: HostValues,
  grids: Grids,
  rect: Rect,
  operations: number,
): Task<Shader | undefined> {
  if (!specialisers.has(general)) specialisers.set(general, new Specialiser(general.draft));
  const shader = specialisers.get(general)?.choose(host, rect, grids, mayBeWide(gpu, rect, operations));
  if (!shader || linked.has(shader)) return shader;
  yield gpu.prepare(shader.fragment).then(
    () => linked.add(shader),
    () => specialisers.set(general, undefined),
  );
  return linked.has(shader) ? shader : undefined;
}
