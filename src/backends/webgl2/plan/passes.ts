// Chooses the passes that carry out a phase.
import { reachable, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { prune } from '../../../ir/flat/prune.js';
import { contains, memoriesIn, usesIn } from '../../../ir/flat/statements.js';
import type { Shader } from '../glsl/shader.js';
import { records } from '../parts.js';
import { gatherShader, outputsOf, type Gather } from '../passes/gather.js';
import type { PassContext } from '../passes/invocation.js';
import type { Scatter } from '../scattering.js';
import { zeroingOf } from './costs.js';
import type { Owner } from './owners.js';
import type { Phase } from './phase.js';

/** Code with a loop, or more operations than this, is worth recording to avoid running it twice. */
export const HEAVY_OPERATIONS = 400;

/** A channel of one of the sheets that a phase reads or makes. Those that it reads are numbered first. */
export interface Channel {
  readonly sheet: number;
  readonly channel: number;
}

/** What decides a phase's shaders, beyond the context. */
export interface Choices {
  readonly maxAttachments: number;
  readonly inputSheets: number;
  /** By the leaves of the phase's inputs. */
  readonly inputs: ReadonlyMap<Expr, Channel | undefined>;
  /** The inputs that are the results of an append. */
  readonly tickets: readonly Expr[];
  /** Stores to other memories are scattered. */
  readonly owners: ReadonlyMap<Memory, readonly Owner[]>;
  /** Whether a fragment must run the phase's loops no more than once. */
  readonly runOnce: boolean;
}

/** They run in the order of the fields. Records and gathers see memory as it was before the phase. */
export interface Passes {
  readonly records: readonly { readonly shader: Shader; readonly sheets: readonly number[] }[];
  readonly gathers: readonly {
    readonly shader: Shader;
    readonly memory: Memory;
    readonly runs: number;
    readonly isHeavy: boolean;
  }[];
  readonly scatters: readonly Scatter[];
  /** The sheet of records for each of the phase's updates. */
  readonly updates: readonly number[];
  readonly saved: ReadonlyMap<Expr, Channel>;
  /** Where the records say that the phase's loops were stopped. */
  readonly exhausted?: Channel;
  readonly sheetCount: number;
}

/** `copies` is how many times a shader would hold the code. */
export function isHeavy({ body }: Phase, outputs: readonly Expr[], copies = 1): boolean {
  const needed = prune(body, outputs);
  const operations = reachable([...usesIn(needed), ...outputs]).length + zeroingOf(memoriesIn(needed, 'local'));
  return contains(needed, 'loop') || operations * copies > HEAVY_OPERATIONS;
}

/** A memory whose stores all have owners. */
export interface Gathered extends Pick<Gather, 'memory' | 'writes' | 'owners'> {
  readonly isHeavy: boolean;
}

export function gatherPass(context: PassContext, gather: Gathered & Gather): Passes['gathers'][number] {
  const { memory, owners, isHeavy } = gather;
  return {
    shader: gatherShader(context, gather),
    memory,
    isHeavy,
    runs: owners.reduce((sum, { probes }) => sum + probes, 0),
  };
}

export function planPasses(context: PassContext, choices: Choices): Passes {
  const { phase } = context;
  const gathered = [...choices.owners]
    .filter(([, owners]) => owners.length)
    .map(([memory, owners]): Gathered => {
      const { writes } = phase.stores.get(memory)!;
      return { memory, owners, writes, isHeavy: isHeavy(phase, outputsOf(writes), Math.ceil(owners.length / 2)) };
    });
  // Where heavy code would run more than once for an invocation, it is better recorded once.
  const runs = gathered
    .flatMap(({ owners, isHeavy }) => (isHeavy ? owners : []))
    .reduce((sum, { repeats }) => sum + repeats, 0);
  const repeats = runs > (choices.runOnce ? 0 : 1);
  const keepsState = choices.inputs.size || phase.saved.size || phase.updates.length || phase.exhausted;
  if (repeats || keepsState || choices.owners.size < phase.stores.size)
    return records.code.planRecorded(context, choices, gathered, repeats);
  const gathers = gathered.map((gather) => gatherPass(context, { ...gather, recorded: new Map() }));
  return { records: [], gathers, scatters: [], updates: [], saved: new Map(), sheetCount: 0 };
}
