import type { Triple } from '../ir/nodes.js';
import type { DispatchSize } from './api/kernel.js';
import { checkInteger, checkLimit, expected, isList, isObject, refuse, refuseUnknown } from './arguments.js';
import type { CompiledKernel } from './compile.js';
import { bufferOf, Handle } from './handle.js';
import { byteRegion } from './regions.js';
import type { Runtime } from './runtime.js';

const SIZE_KEYS = ['workgroups', 'threads', 'indirect'];
const INDIRECT_BYTES = 12;
/** An invocation's id is a u32. */
const MOST_THREADS = 2 ** 32 - 1;

/** The one key that a size has. */
function keyOf(size: unknown): string {
  let found: string | undefined;
  if (isObject(size) && !isList(size)) {
    for (const key in size) {
      if (!SIZE_KEYS.includes(key)) refuseUnknown('size', key, SIZE_KEYS);
      if (size[key] === undefined) continue;
      if (found) refuse(`give a size either ${found} or ${key}, not both`);
      found = key;
    }
  }
  return found ?? expected('the size', '{ workgroups }, { threads } or { indirect }', size);
}

function indirectRange(runtime: Runtime, value: unknown): Handle {
  const handle = bufferOf(value) ?? expected('indirect', 'a buffer', value);
  handle.checkUsable(runtime, 'the indirect buffer');
  checkInteger("the indirect buffer's byte length", handle.byteLength, INDIRECT_BYTES);
  return new Handle(handle.resource, [byteRegion(handle.regions[0].origin[0], INDIRECT_BYTES)]);
}

/** Gives the function that turns a caller's size into counts of threads, or the bytes that will hold the size. */
export function createSizer(
  runtime: Runtime,
  { program, hasBarrier, options }: CompiledKernel,
): (size: DispatchSize) => Triple | Handle {
  const { workgroupSize } = program;
  const whyWholeGroups = options.unchecked ? 'is unchecked' : hasBarrier && 'has barriers';
  return (size) => {
    const key = keyOf(size);
    const extent = (size as Record<string, unknown>)[key];
    if (key === 'indirect') return indirectRange(runtime, extent);
    const counts = isList(extent) ? extent : [extent];
    if (!counts.length || counts.length > 3) expected(key, 'a number or [x, y?, z?]', extent);
    const threads: [number, number, number] = [1, 1, 1];
    for (let axis = 0; axis < 3; axis++) {
      const count = axis && counts[axis] === undefined ? 1 : checkInteger(key, counts[axis]);
      threads[axis] = key === 'threads' ? count : count * workgroupSize[axis];
      checkLimit('the count of threads along one axis', threads[axis], MOST_THREADS);
    }
    if (whyWholeGroups && !threads.includes(0) && threads.some((count, axis) => count % workgroupSize[axis])) {
      refuse(
        `this kernel ${whyWholeGroups}, so threads [${threads}] must be a multiple of its workgroup size [${workgroupSize}]`,
      );
    }
    return threads;
  };
}
