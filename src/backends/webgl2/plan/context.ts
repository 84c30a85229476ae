// What planning starts from: a kernel's settings, one dispatch, and one chunk of that.
import type { CompileOptions } from '../../../core/backend.js';
import type { Expr, Memory } from '../../../ir/flat/expr.js';
import type { Interval } from '../../../ir/flat/forms.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import type { FlatKernel } from '../../../ir/flat/statements.js';
import type { Program, Triple } from '../../../ir/nodes.js';
import type { Abilities } from '../device/abilities.js';
import type { Storage } from '../glsl/shader.js';
import type { Chunk, ChunkGeometry } from './chunk.js';

export interface Settings extends CompileOptions {
  readonly program: Program;
  readonly abilities: Abilities;
  /** Whether long loops run in strips. */
  readonly stripped?: boolean;
}

/** What is the same for every dispatch. */
export interface Planning {
  readonly kernel: FlatKernel;
  readonly geometry: ChunkGeometry;
  readonly settings: Settings;
}

export interface Dispatch {
  readonly threads: Triple;
  /** Set on a made-up dispatch, which is smaller than most real ones. */
  readonly isRehearsal?: boolean;
  /** Has the extent and placement of every binding. */
  readonly host: HostValues;
  readonly storageOf: (memory: Memory) => Storage;
}

export interface Run extends Dispatch {
  readonly chunk: Chunk;
  /** The global ids that the chunk has. */
  readonly axes: Map<Expr, Interval>;
}

/** The iterations that one pass may run unchecked. The margin is for helper functions, and for zeroing local arrays. */
export function longestRun({ loopCap }: Abilities, budget = Infinity): number {
  return Math.min(0.9 * loopCap, budget);
}
