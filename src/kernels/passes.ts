// Kernels that run once for each item of a list.
import type { Bindings, Engine } from '../index.js';

/** Runs `count` invocations, rounded up to whole workgroups. They lie along y if the workgroup does. */
export type Pass = (count: number, bindings: Bindings) => void;

/**
 * The kernel must keep its own accesses in bounds, those of the spare invocations too. It is unchecked unless it
 * `runsLong`: WebGPU cuts only a checked kernel's dispatches into pieces that a watchdog allows.
 */
export async function compilePass(
  engine: Engine,
  source: string,
  entryPoint: string,
  constants: Record<string, number | boolean> = {},
  runsLong = false,
): Promise<Pass> {
  const kernel = await engine.kernel(source, { entryPoint, constants, unchecked: !runsLong });
  const [width, height] = kernel.workgroupSize;
  return (count, bindings) => {
    const groups = Math.ceil(count / width / height);
    kernel.dispatch(bindings, { workgroups: height > 1 ? [1, groups] : groups });
  };
}
