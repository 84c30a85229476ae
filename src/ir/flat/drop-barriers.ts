import { Emitter } from './emitter.js';
import { Rewriter } from './rewriter.js';
import { contains, isSharedWrite, statementsIn, type FlatKernel, type Statement } from './statements.js';

class BarrierDropper extends Rewriter {
  constructor(
    emitter: Emitter,
    private readonly needless: (statement: Statement) => boolean,
  ) {
    super(emitter);
  }

  protected override statement(statement: Statement): void {
    if (!this.needless(statement)) super.statement(statement);
  }
}

/**
 * Drops the workgroup barriers of a kernel that has no workgroup memory left. They stay if one may lie between a write
 * to other memory and another access to it: real GPUs order those too, and kernels lean on that.
 */
export function dropBarriers(kernel: FlatKernel): FlatKernel {
  const statements = statementsIn(kernel.body);
  const accesses = statements.flatMap((statement) =>
    'memory' in statement && statement.memory.space !== 'local' ? [statement] : [],
  );
  const lastBarrier = statements.map(({ op }) => op === 'barrier').lastIndexOf(true);
  // A loop's statements all count as coming before a barrier in it.
  const loops = statements.filter((statement) => statement.op === 'loop' && contains(statement.region.body, 'barrier'));
  const before = new Set([...statements.slice(0, lastBarrier), ...statementsIn(loops)]);
  const communicates = accesses.some(
    (access) =>
      access.memory.space === 'workgroup' ||
      (isSharedWrite(access) &&
        before.has(access) &&
        accesses.some((other) => other !== access && other.memory === access.memory)),
  );
  if (lastBarrier < 0 || communicates) return kernel;
  const needless = (statement: Statement): boolean => statement.op === 'barrier' && statement.orders === 'workgroup';
  return new BarrierDropper(new Emitter(kernel.graph), needless).rewrite(kernel);
}
