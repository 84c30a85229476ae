// A job is a kernel as a user would write it, with its data:
//
//   name, wgsl         the uniform, if there is one, is called `params`
//   create(scale)      `scale` times the usual work: `resources` by name (a typed array, or a texture's description),
//                      the names `zeroed` before each run, `dispatches` and `outputs` to read. A dispatch has `workgroups`,
//                      and may have `params`, and `uses`: the resource of each variable, where their names differ
//   javascript(work)   the outputs by name, from plain loops: the right answer, and the baseline for `cpu`
//   accuracy           `tolerance`, `outliers` and `unordered`, where the outputs need not be exact
//   packParams(value)  the uniform's bytes, for bare WebGPU
//   problem            which of a rival's own programs does the same work
import { append } from './append.mjs';
import { directForces, tiledForces } from './forces.mjs';
import { largeHistogram, smallHistogram } from './histogram.mjs';
import { jacobi } from './jacobi.mjs';
import { matrixProduct, tiledProduct } from './matrix-product.mjs';
import { phantomBall } from './phantom.mjs';
import { reduction } from './reduction.mjs';

/** Jobs in which each invocation writes its own element, so that every rival can do them. */
export const gatherJobs = [directForces, tiledForces, phantomBall, matrixProduct, jacobi];

/** Jobs with atomics or barriers, each with the most that `webgl2` may take as a multiple of `webgpu`'s time. */
export const cooperativeJobs = new Map([
  [smallHistogram, 20],
  [append, 20],
  [largeHistogram, 150],
  [reduction, 3],
  [tiledProduct, 3],
]);
