import type { Bindings, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import type { Program, Triple } from '../../ir/nodes.js';
import type { Pacer } from '../host/pacer.js';
import { Interpreter } from './interpreter/interpreter.js';
import type { Listener } from './interpreter/listener.js';
import type { CpuBuffer } from './resources.js';

/** Which invocations run, and in what order. By default, all do, in the order of their ids. */
export interface Schedule {
  /** Each is counted along x first. */
  readonly workgroups?: readonly number[];
  /** Every local index, once. It holds for the kernel's later dispatches too. */
  readonly localOrder?: readonly number[];
}

function triple(each: (axis: number) => number): Triple {
  return [each(0), each(1), each(2)];
}

export class CpuKernel implements DeviceKernel {
  private readonly interpreter: Interpreter;

  constructor(
    private readonly program: Program,
    private readonly pacer: Pacer,
    listener: Listener = {},
  ) {
    this.interpreter = new Interpreter(program, listener);
  }

  dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    return this.run(bindings, size, {});
  }

  run(bindings: Bindings, size: DispatchSize, { workgroups, localOrder }: Schedule): void | Promise<void> {
    const { interpreter } = this;
    const threads = this.threadsOf(size);
    const counts = triple((axis) => Math.ceil(threads[axis] / this.program.workgroupSize[axis]));
    const total = workgroups?.length ?? counts[0] * counts[1] * counts[2];
    if (localOrder) interpreter.ids.arrange(localOrder);
    let next = 0;
    return this.pacer.run((isDue) => {
      interpreter.bind(bindings);
      try {
        while (next < total && !isDue()) {
          const batch: number[] = [];
          for (; next < total && batch.length < interpreter.batchSize; next++)
            batch.push(workgroups ? workgroups[next] : next);
          interpreter.runBatch(batch, counts, threads);
        }
      } finally {
        interpreter.bind();
      }
      return next === total;
    });
  }

  explain(): Explanation {
    const { batchSize } = this.interpreter;
    const name = `interpret ${batchSize === 1 ? 'one workgroup' : `${batchSize} workgroups`} at a time, in lockstep`;
    return { passes: [{ name }], notes: [] };
  }

  private threadsOf(size: DispatchSize): Triple {
    if ('threads' in size) return size.threads;
    const counts = new Uint32Array((size.indirect as CpuBuffer).bytes.buffer, size.byteOffset, 3);
    return triple((axis) => counts[axis] * this.program.workgroupSize[axis]);
  }
}
