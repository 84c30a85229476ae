import type { Engine } from '../../index.js';
import { checkChoice } from '../arguments.js';
import { compilePass } from '../passes.js';
import source from './fold.wgsl';
import { createPrimitive, prefersLongRuns, readType } from './primitive.js';
import { bindInput, withShared } from './shared-wgsl.js';
import type { Reduce, ReduceOptions } from './types.js';

/** In the order of the constants in fold.wgsl. */
const OPERATIONS = ['sum', 'min', 'max'] as const;

/** The sum, the least or the greatest of a buffer's elements. */
export async function createReduce(engine: Engine, options: ReduceOptions): Promise<Reduce> {
  const TYPE = readType('createReduce', options, ['operation']);
  const OPERATION = OPERATIONS.indexOf(checkChoice('operation', options.operation ?? 'sum', OPERATIONS));
  const run = prefersLongRuns(engine) ? 2048 : 32;
  const fold = await compilePass(engine, withShared(source), 'fold', { TYPE, OPERATION, RUN_QUADS: run / 4 });

  return createPrimitive(engine, { input: {}, output: { length: 1 } }, ({ input, output }, count, scratch) => {
    for (let level = 0; count > run; level++) {
      const runs = Math.ceil(count / run);
      const folded = scratch.get(`level ${level}`, runs);
      fold(runs, { ...bindInput(input, scratch), output: folded, count });
      [input, count] = [folded, runs];
    }
    fold(1, { ...bindInput(input, scratch), output, count });
  });
}
