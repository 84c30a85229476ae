import { reachable, type Expr } from '../../../ir/flat/expr.js';
import { Lanes, type Spread } from '../../../ir/flat/lanes.js';
import { statementsIn, usesIn, type FlatKernel } from '../../../ir/flat/statements.js';

export const GANG_SIZES = [16, 8, 4];
/** Past so many values, one vector's work keeps a processor busy. */
const MOST_VALUES = 400;
/** Half of what x86 has. */
const REGISTERS_FOR_LOOPS = 8;

/** How the kernel's own values differ in a gang that lies along x. */
export function lanesAlongX({ body, ids }: FlatKernel, size: number): Lanes {
  const leaves = ids.global.map((id, axis): [Expr, Spread] => [
    id,
    axis ? { stride: 0, alignment: 1 } : { stride: 1, alignment: size },
  ]);
  return new Lanes(body, new Map(leaves), size);
}

/**
 * Several vectors at once share the cost of scalars and branches, and hide each other's latency. That pays in small
 * kernels whose lanes stay together.
 */
export function bestGangSize(kernel: FlatKernel): number {
  const statements = statementsIn(kernel.body);
  const byLane = statements.some(
    (statement) => statement.op === 'update' || ('memory' in statement && statement.memory.space === 'local'),
  );
  if (byLane || reachable(usesIn(kernel.body)).length > MOST_VALUES) return 4;
  const lanes = lanesAlongX(kernel, 4);
  const loops = statements.filter((statement) => statement.op === 'loop');
  if (loops.some((loop) => lanes.diverges(loop))) return 4;
  const carried = Math.max(
    0,
    ...loops.map((loop) => loop.carried.filter((capture) => !lanes.spreadOf(capture)).length),
  );
  return GANG_SIZES.find((size) => (carried * size) / 4 <= REGISTERS_FOR_LOOPS) ?? 4;
}
