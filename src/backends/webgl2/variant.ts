// A kernel compiled for one answer to the question of which bindings the host knows the contents of.
import { countersOf } from '../../ir/flat/counters.js';
import { HOST, reachable, type Expr, type Memory } from '../../ir/flat/expr.js';
import { flatten, type Expansions } from '../../ir/flat/flatten.js';
import { simplify } from '../../ir/flat/simplify.js';
import { statementsIn, usesIn, type FlatKernel } from '../../ir/flat/statements.js';
import { mayBeTile } from '../../ir/flat/tile-shape.js';
import type { Global } from '../../ir/nodes.js';
import { partType, type Type } from '../../ir/types.js';
import {
  arrays,
  atomics,
  floatAddition,
  formulas,
  halves,
  loops,
  rareFormulas,
  strips,
  textures,
  tiles,
} from './parts.js';
import type { Settings } from './plan/context.js';
import { Planner } from './plan/planner.js';

/** WebGL2 promises 224 uniform vectors, which these share with sizes, arrays and what the host works out. */
const MAX_HOST_READS = 256;

const EXPANSIONS: Expansions = {
  formula: (graph, node, operands) =>
    formulas.code.commonFormula(node.operation)?.(
      graph,
      operands,
      node.args.map(({ type }) => type),
    ) ?? rareFormulas.code.expandOperation(graph, node, operands),
  texture: (...args) => textures.code.flattenTextureCall(...args),
  atomic: (...args) => atomics.code.flattenAtomicCall(...args),
  indexing: () => arrays.code.indexing,
};

export interface Variant {
  readonly planner: Planner;
  /** The variables whose being on the host makes a difference. */
  readonly onHost: readonly Global[];
  /** Those that are indexed in uniforms rather than in a sheet. */
  readonly inUniforms: ReadonlySet<Memory>;
  /** Those that may stay in float sheets. */
  readonly allFloats: ReadonlySet<Memory>;
  /** The workgroup variables that tile forwarding removed. */
  readonly forwarded: readonly Memory[];
}

function holdsOnlyFloats(type: Type): boolean {
  if (type.form === 'struct') return type.members.every((member) => holdsOnlyFloats(member.type));
  if (type.form === 'pointer') return holdsOnlyFloats(type.target);
  return type.form === 'array' ? holdsOnlyFloats(partType(type)) : 'kind' in type && type.kind === 'f32';
}

/** Whether a compare-exchange stores the bits of a float. */
function swapsInFloat({ body }: FlatKernel): boolean {
  const isFloat = (bits: Expr): boolean => bits.kind === 'f32' || (bits.args.length === 1 && isFloat(bits.args[0]));
  return statementsIn(body).some(
    (each) => each.op === 'update' && each.operation === 'CompareExchangeWeak' && isFloat(each.values[0]),
  );
}

/** Both look for patterns that only simplified code shows, and leave dead code behind. */
function applyShortcuts(plain: FlatKernel): [FlatKernel, Memory[]] {
  const kernel = swapsInFloat(plain) ? floatAddition.code.addFloats(plain) : plain;
  return kernel.memories.some((memory) => mayBeTile(kernel.body, memory))
    ? tiles.code.removeTiles(kernel)
    : [kernel, []];
}

/** Whether any loop has a counter that the host cannot keep as it is. */
function hasUnevenCounter({ graph, body }: FlatKernel): boolean {
  return statementsIn(body)
    .flatMap((statement) => (statement.op === 'loop' ? countersOf(graph, statement) : []))
    .some(({ initial, step }) => initial.source !== HOST || step.source !== HOST);
}

/** `known` has the variables whose contents the host knows. By default, that is every buffer. */
export function compileVariant(
  settings: Settings,
  known = settings.program.globals.filter(({ type, slot }) => slot && type.form === 'pointer'),
): Variant {
  const { program } = settings;
  const plain = simplify(
    (program.enablesHalves ? halves.code.flattenToMediump : flatten)(program, new Set(known), EXPANSIONS),
  );
  const [shortened, forwarded] = settings.shortcuts ? applyShortcuts(plain) : [plain, []];
  const whole = simplify(hasUnevenCounter(shortened) ? loops.code.countIterations(shortened) : shortened);
  const kernel = settings.stripped ? simplify(strips.code.stripLoops(whole, settings)) : whole;

  const reads = reachable(usesIn(kernel.body)).flatMap((expr) =>
    expr.op === 'read' && expr.memory.onHost ? [expr] : [],
  );
  const fixedReads = reads.filter(({ source }) => source === HOST);
  if (fixedReads.length > MAX_HOST_READS) {
    const largest = fixedReads.reduce((a, { memory }) => (memory.size > a.size ? memory : a), fixedReads[0].memory);
    return compileVariant(
      settings,
      known.filter((global) => global !== largest.global),
    );
  }
  const indexed = reads.flatMap(({ source, memory }) =>
    source !== HOST && memory.space === 'uniform' ? [memory] : [],
  );
  const inUniforms = new Set(indexed.length ? arrays.code.fitUniforms(indexed) : []);
  const useful = new Set([...fixedReads.map(({ memory }) => memory), ...inUniforms]);
  for (const memory of kernel.memories) memory.onHost = useful.has(memory);
  return {
    planner: new Planner(kernel, settings),
    onHost: [...useful].map(({ global }) => global!),
    inUniforms,
    allFloats: new Set(kernel.memories.filter(({ global }) => holdsOnlyFloats(global!.type))),
    forwarded,
  };
}
