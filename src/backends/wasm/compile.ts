// The passes from the IR to a module, in order.
import type { CompileOptions } from '../../core/backend.js';
import type { Span } from '../../ir/errors.js';
import { expandOperation } from '../../ir/builtins.js';
import { addFloats } from '../../ir/flat/add-floats.js';
import { flattenAtomicCall } from '../../ir/flat/atomic-calls.js';
import { reachable } from '../../ir/flat/expr.js';
import { flatten, type Expansions } from '../../ir/flat/flatten.js';
import type * as Halves from '../../ir/flat/halves/rounded.js';
import * as indexing from '../../ir/flat/indexing.js';
import { simplify } from '../../ir/flat/simplify.js';
import { statementsIn, usesIn, type FlatKernel } from '../../ir/flat/statements.js';
import { flattenTextureCall } from '../../ir/flat/texture-calls.js';
import type { Program, Triple } from '../../ir/nodes.js';
import { findUnprovedLoops } from '../../ir/passes/unproved-loops.js';
import type { Abilities } from './abilities.js';
import { generate, type Generated } from './emit/generate.js';
import { Inputs } from './inputs.js';
import { addFastPaths } from './passes/add-fast-paths.js';
import { countBudget } from './passes/count-budget.js';
import { bestGangSize, GANG_SIZES, lanesAlongX } from './passes/gang-size.js';
import { Gang } from './passes/gang.js';
import { lower, type Traits } from './passes/lower.js';
import { countPieces, overRows } from './passes/over-rows.js';
import { overWorkgroups } from './passes/over-workgroups.js';

/** An update that threads contend for costs about as much as this many operations. */
const CONTENDED_COST = 200;

const EXPANSIONS: Expansions = {
  formula: expandOperation,
  texture: flattenTextureCall,
  atomic: flattenAtomicCall,
  indexing: () => indexing,
};

/** What every variant of a kernel starts from. */
export interface Prepared {
  /** For `explain()`. */
  readonly notes: readonly string[];
  readonly kernel: FlatKernel;
  /** The loops that spend the budget. */
  readonly budgeted: readonly Span[];
  /** Whether invocations share memory or barriers. */
  readonly cooperates: boolean;
  /** The atomic that keeps a light kernel on one thread, if any. */
  readonly contended?: Span;
}

/** What code is compiled for, beyond the program. */
export interface Shape {
  readonly traits: Traits;
  /** The most lanes that the dispatch can fill. */
  readonly widest: number;
}

export interface Compiled extends Generated {
  readonly inputs: Inputs;
  readonly gangSize: number;
  readonly threaded: boolean;
  countUnits(threads: Triple): number;
}

function findContended({ body }: FlatKernel): Span | undefined {
  const statements = statementsIn(body);
  const updates = statements.flatMap((statement) =>
    statement.op === 'update' && statement.memory.space === 'storage' ? [statement] : [],
  );
  if (!updates.length || statements.some(({ op }) => op === 'loop' || op === 'barrier')) return undefined;
  return reachable(usesIn(body)).length < CONTENDED_COST * updates.length ? updates[0].span : undefined;
}

/** `halves` is for a program that enables them. */
export function prepare(program: Program, { shortcuts, loopBudget }: CompileOptions, halves?: typeof Halves): Prepared {
  const [flat, notes] = halves?.flattenAndRound(program, EXPANSIONS) ?? [flatten(program, new Set(), EXPANSIONS), []];
  let kernel = flat;
  const retries = statementsIn(kernel.body).some(
    (statement) => statement.op === 'update' && statement.values.length > 1,
  );
  if (shortcuts && retries) kernel = addFloats(simplify(kernel));
  // Simplifying would drop a loop that does nothing, even one that never ends, so the budget goes in first.
  const budgeted = loopBudget === undefined ? [] : [...findUnprovedLoops(program)].map(({ span }) => span);
  kernel = simplify(countBudget(kernel, budgeted, loopBudget!));
  const cooperates = statementsIn(kernel.body).some(
    (statement) => statement.op === 'barrier' || ('memory' in statement && statement.memory.space === 'workgroup'),
  );
  return { kernel, budgeted, cooperates, notes, contended: shortcuts ? findContended(kernel) : undefined };
}

function chooseGangSize(kernel: FlatKernel, cooperates: boolean, widest: number): number {
  const [x, y, z] = kernel.workgroupSize;
  if (widest === 1 || (cooperates && x * y * z === 1)) return 1;
  const most = widest > 4 ? Math.min(widest, bestGangSize(kernel)) : 4;
  return GANG_SIZES.find((size) => size <= most && (!cooperates || x % size === 0)) ?? 4;
}

export function compile(
  prepared: Prepared,
  { traits, widest }: Shape,
  shortcuts: boolean,
  abilities: Abilities,
): Compiled {
  const { cooperates, contended } = prepared;
  const { graph, ids, workgroupSize } = prepared.kernel;
  const inputs = new Inputs(graph);
  const groupsAlong = (threads: Triple, axis: number): number => Math.ceil(threads[axis] / workgroupSize[axis]);
  ids.groupCount.forEach((leaf, axis) => inputs.supply(leaf, ({ threads }) => groupsAlong(threads, axis)));

  const kernel = lower(prepared.kernel, inputs, traits);
  const gang = new Gang(
    graph,
    chooseGangSize(kernel, cooperates, abilities.simd ? Math.min(widest, shortcuts ? Infinity : 4) : 1),
  );
  const alongX = gang.size > 1 && workgroupSize[0] % gang.size === 0;
  const general = cooperates
    ? overWorkgroups(kernel, gang, inputs, alongX ? lanesAlongX(kernel, gang.size) : undefined)
    : overRows(kernel, gang, inputs);
  const body = shortcuts ? addFastPaths(gang, general) : general;
  const threaded = abilities.workers > 0 && (abilities.onlyWorkers || !contended);
  return {
    ...generate(gang, body, inputs, threaded, abilities),
    inputs,
    gangSize: gang.size,
    threaded,
    countUnits: (threads) =>
      cooperates ? groupsAlong(threads, 0) * groupsAlong(threads, 1) * groupsAlong(threads, 2) : countPieces(threads),
  };
}
