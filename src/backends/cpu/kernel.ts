import type { Bindings, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import type { Program, Triple } from '../../ir/nodes.js';
import type { Pacer } from '../host/pacer.js';
import type { Overrun } from './interpreter/budget.js';
import { Interpreter } from './interpreter/interpreter.js';
import type { Instruments } from './interpreter/listener.js';
import type { CpuBuffer } from './resources.js';

function triple(each: (axis: number) => number): Triple {
  return [each(0), each(1), each(2)];
}

export class CpuKernel implements DeviceKernel {
  private readonly interpreter: Interpreter;

  constructor(
    private readonly program: Program,
    private readonly pacer: Pacer,
    loopBudget = Infinity,
    instruments?: Instruments,
  ) {
    this.interpreter = new Interpreter(program, loopBudget, instruments);
  }

  /** Where the loop budget last ran out. */
  get overrun(): Overrun | undefined {
    return this.interpreter.budget.overrun;
  }

  dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    return this.run(bindings, size);
  }

  /** Runs the given workgroups, each counted along x first, or else all of them. */
  run(bindings: Bindings, size: DispatchSize, workgroups?: readonly number[]): void | Promise<void> {
    const { interpreter } = this;
    const threads = this.threadsOf(size);
    const counts = triple((axis) => Math.ceil(threads[axis] / this.program.workgroupSize[axis]));
    const total = workgroups?.length ?? counts[0] * counts[1] * counts[2];
    let next = 0;
    let midway = false;
    return this.pacer.run((isDue) => {
      interpreter.bind(bindings);
      try {
        if (midway) midway = !interpreter.resume(isDue);
        while (!midway && next < total && !isDue()) {
          const batch: number[] = [];
          for (; next < total && batch.length < interpreter.batchSize; next++)
            batch.push(workgroups ? workgroups[next] : next);
          interpreter.startBatch(batch, counts, threads);
          midway = !interpreter.resume(isDue);
        }
      } finally {
        interpreter.bind();
      }
      return next === total && !midway;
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
