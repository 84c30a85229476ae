// Sums runs into a pyramid, then comes down it, so that no workgroup ever waits for another.
import type { Buffer, Engine } from '../../index.js';
import { checkChoice } from '../arguments.js';
import { compilePass, type Pass } from '../passes.js';
import type { Scratch } from '../scratch.js';
import source from './fold.wgsl';
import { createPrimitive, prefersLongRuns, readType } from './primitive.js';
import { bindInput, withShared } from './shared-wgsl.js';
import type { Scan, ScanOptions } from './types.js';

export type Scanner = (input: Buffer, output: Buffer, count: number, scratch: Scratch) => void;

function runLength(engine: Engine): number {
  if (!engine.abilities.nativeScatter) return 4;
  return prefersLongRuns(engine) ? 1024 : 16;
}

/** By default, the exclusive scan of u32s that other primitives are built on. */
export async function compileScanner(engine: Engine, { TYPE = 0, inclusive = false } = {}): Promise<Scanner> {
  const run = runLength(engine);
  const compile = (entryPoint: string, INCLUSIVE = false): Promise<Pass> =>
    compilePass(engine, withShared(source), entryPoint, { TYPE, INCLUSIVE, RUN_QUADS: run / 4 });
  const compileScans = (isInclusive: boolean): Promise<Pass[]> =>
    Promise.all(
      (run > 4 ? ['scanAnyRuns', 'scanWholeRuns'] : ['scanAnyRuns']).map((name) => compile(name, isInclusive)),
    );
  const [fold, upper, base] = await Promise.all([compile('fold'), compileScans(false), compileScans(inclusive)]);

  function scan(input: Buffer, output: Buffer, count: number, scratch: Scratch, level = 0): void {
    const runs = Math.ceil(count / run);
    const offsets = runs > 1 ? scratch.get(`offsets ${level}`, runs) : scratch.get('zero', 1);
    const bindings = { ...bindInput(input, scratch), offsets, count };
    if (runs > 1) {
      const sums = scratch.get(`sums ${level}`, runs);
      fold(runs, { ...bindings, output: sums });
      scan(sums, offsets, runs, scratch, level + 1);
    }
    const [scanAnyRuns, scanWholeRuns] = level ? upper : base;
    const wholeRuns = run > 4 ? Math.floor(count / run) : 0;
    if (wholeRuns) scanWholeRuns(wholeRuns, { ...bindings, outputQuads: output });
    scanAnyRuns(runs - wholeRuns, { ...bindings, output, firstRun: wholeRuns });
  }
  return scan;
}

/** The running sums of a buffer's elements. */
export async function createScan(engine: Engine, options: ScanOptions): Promise<Scan> {
  const TYPE = readType('createScan', options, ['inclusive']);
  const inclusive = checkChoice('inclusive', options.inclusive ?? false, [true, false]);
  const scan = await compileScanner(engine, { TYPE, inclusive });

  return createPrimitive(engine, { input: {}, output: { mayBe: 'input' } }, ({ input, output }, count, scratch) => {
    if (!count) return;
    if (input === output) {
      input = scratch.get('copy', count);
      input.copyFrom(output, { byteLength: 4 * count });
    }
    scan(input, output, count, scratch);
  });
}
