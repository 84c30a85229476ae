// Finds what WebAssembly can do here, and makes the memory and the workers that kernels run on.
import { DownlevelError } from '../../ir/errors.js';
import { forced, type Abilities } from './abilities.js';
import { assemble } from './binary/assemble.js';
import { Code } from './binary/code.js';
import { V128, v128 } from './binary/instructions.js';
import { encodeModule } from './binary/module.js';
import { Heap } from './run/heap.js';
import { Pool } from './run/pool.js';
import { findWorkerMaker } from './run/workers.js';

/** More would mostly wait for memory. */
const MOST_THREADS = 16;
/** A call is short, since engines swap in their optimised code only between calls. */
const FUEL = 1_000_000;

export interface Machine {
  readonly abilities: Abilities;
  readonly heap: Heap;
  readonly pool?: Pool;
  /** For people: what is used, and why anything is not. */
  readonly description: string;
}

function probe(withVector: boolean): Uint8Array<ArrayBuffer> {
  const code = new Code(FUEL);
  if (withVector) code.let(V128, v128.const([0, 0, 0, 0]));
  return encodeModule(assemble(code, 0).body, false);
}

async function startThreads(mode: typeof forced.mode): Promise<{ heap: Heap; pool: Pool }> {
  if (mode && mode !== 'threaded') throw new Error('workers are turned off');
  const maker = findWorkerMaker();
  const count = mode ? 2 : Math.min(maker.cores, MOST_THREADS) - 1;
  if (count < 1) throw new Error('there is one core');
  const heap = new Heap(true);
  const pool = new Pool(maker, count);
  await pool.check();
  return { heap, pool };
}

export async function openMachine(): Promise<Machine> {
  const { mode } = forced;
  if (typeof WebAssembly === 'undefined') throw new DownlevelError('unavailable', 'WebAssembly is turned off');
  await WebAssembly.compile(probe(false)).catch(({ message }: Error) => {
    throw new DownlevelError('unavailable', `WebAssembly is blocked, as by a Content-Security-Policy: ${message}`);
  });
  const simd = mode !== 'scalar' && WebAssembly.validate(probe(true));
  let threads = '';
  const { heap, pool } = await startThreads(mode).catch(({ message }: Error) => {
    if (mode === 'threaded') throw new DownlevelError('unavailable', `there can be no threads: ${message}`);
    threads = `one thread, since ${message}`;
    return { heap: new Heap(false), pool: undefined };
  });
  const workers = pool?.size ?? 0;
  return {
    abilities: {
      simd,
      sharedMemory: !!pool,
      workers,
      onlyWorkers: mode === 'threaded',
      fuel: mode === 'restless' ? 1 : FUEL,
    },
    heap,
    pool,
    description: `WebAssembly ${simd ? 'with' : 'without'} SIMD, on ${threads || `${workers + 1} threads`}`,
  };
}
