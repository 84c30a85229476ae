import type { Buffer, Engine } from '../../index.js';
import { compilePass, type Pass } from '../passes.js';
import type { Scratch } from '../scratch.js';
import source from './compact.wgsl';
import { createPrimitive } from './primitive.js';
import { compileScanner } from './scan.js';
import { bindInput, withShared } from './shared-wgsl.js';
import type { Compact } from './types.js';

const MASK_BITS = 32;

type Mover = (bindings: Record<'input' | 'output' | 'masks' | 'ends', Buffer>, count: number, scratch: Scratch) => void;

function compile(engine: Engine, ...entryPoints: string[]): Promise<Pass[]> {
  return Promise.all(entryPoints.map((name) => compilePass(engine, withShared(source), name)));
}

async function compileScatter(engine: Engine): Promise<Mover> {
  const [scatter] = await compile(engine, 'scatter');
  return (bindings, count) => scatter(Math.ceil(count / MASK_BITS), { ...bindings, count });
}

async function compileGather(engine: Engine): Promise<Mover> {
  const [findLandmarks, gather] = await compile(engine, 'findLandmarks', 'gather');
  return (bindings, count, scratch) => {
    const length = Math.ceil(count / MASK_BITS) + 1;
    const landmarks = scratch.get('landmarks', length);
    findLandmarks(length, { ends: bindings.ends, output: landmarks, count });
    gather(count, { ...bindings, landmarks, count });
  };
}

/** Keeps the flagged elements of a buffer, in order. They may be of any 4-byte type. */
export async function createCompact(engine: Engine): Promise<Compact> {
  const [[packFlags, countMasks], scan, move] = await Promise.all([
    compile(engine, 'packFlags', 'countMasks'),
    compileScanner(engine, { inclusive: true }),
    (engine.abilities.nativeScatter ? compileScatter : compileGather)(engine),
  ]);
  const rules = { input: {}, flags: { mayBe: 'input' }, output: {}, outputCount: { length: 1, isOptional: true } };

  return createPrimitive(engine, rules, ({ input, flags, output, outputCount }, count, scratch) => {
    if (!count) return outputCount?.clear(0, 4);
    const length = Math.ceil(count / MASK_BITS);
    const [masks, counts, ends] = ['masks', 'counts', 'ends'].map((name) => scratch.get(name, length));
    packFlags(length, { ...bindInput(flags, scratch), output: masks, count });
    countMasks(length, { masks, output: counts, count });
    scan(counts, ends, length, scratch);
    move({ input, output, masks, ends }, count, scratch);
    outputCount?.copyFrom(ends, { sourceOffset: 4 * (length - 1), byteLength: 4 });
  });
}
