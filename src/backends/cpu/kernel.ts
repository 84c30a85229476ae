import type { Bindings, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import type { Program } from '../../ir/nodes.js';
import { threadsOf } from '../host/dispatch.js';
import type { Pacer } from '../host/pacer.js';
import type { Overrun } from './interpreter/budget.js';
import { Interpreter } from './interpreter/interpreter.js';
import type { Instruments } from './interpreter/listener.js';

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
    const threads = threadsOf(size, this.program);
    const [x, y, z] = this.program.workgroupSize.map((length, axis) => Math.ceil(threads[axis] / length));
    const total = workgroups?.length ?? x * y * z;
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
          interpreter.startBatch(batch, [x, y, z], threads);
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
}
