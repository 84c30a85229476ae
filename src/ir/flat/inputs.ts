// What a kernel is given: its ids and its module's variables.
import { sizeOf } from '../layout.js';
import type { Global, Triple } from '../nodes.js';
import { HOST, IDS, times, type Expr, type Memory } from './expr.js';
import type { Graph } from './graph.js';
import type { Ids } from './statements.js';

/** The index of a point in a box, with the first axis changing fastest. */
export function linearIndex(graph: Graph, point: readonly Expr[], size: readonly Expr[]): Expr {
  return point.reduceRight((outer, along, axis) => graph.apply('+', graph.apply('*', outer, size[axis]), along));
}

export function makeIds(graph: Graph, workgroupSize: Triple): Ids {
  const global = times(3, (axis) => graph.leaf(`id${axis}`, IDS));
  const local = global.map((id, axis) => graph.with('%', id, workgroupSize[axis]));
  return {
    global,
    local,
    group: global.map((id, axis) => graph.with('/', id, workgroupSize[axis])),
    localIndex: linearIndex(
      graph,
      local,
      workgroupSize.map((size) => graph.u32(size)),
    ),
    groupCount: times(3, (axis) => graph.leaf(`groups${axis}`, HOST)),
  };
}

/** A substitution that makes code run as the invocation with the given local and group ids. */
export function asInvocation(
  graph: Graph,
  ids: Ids,
  size: Triple,
  local: readonly Expr[],
  group: readonly Expr[],
): Map<Expr, Expr> {
  const replacements = new Map<Expr, Expr>();
  size.forEach((width, axis) => {
    if (width > 1) replacements.set(ids.local[axis], local[axis]);
    replacements.set(ids.group[axis], group[axis]);
    replacements.set(
      ids.global[axis],
      graph.apply('+', graph.with('*', group[axis], width), width > 1 ? local[axis] : graph.u32(0)),
    );
  });
  return replacements;
}

/** The memory of a variable that is not private. Its name is unique, and an identifier in any language. */
export function makeMemory(graph: Graph, global: Global, index: number, written: boolean, onHost: boolean): Memory {
  const { type } = global;
  const name = `m${index}${global.name
    .replace(/[^a-z\d]/gi, '')
    .slice(0, 24)
    .replace(/^\d+/, '')}`;
  const extent = (count: number): Expr[] => times(count, (i) => graph.leaf(`${name} extent${i}`, HOST));
  const common = { name, global, written, onHost, size: 0, extent: [], kind: 'u32' } as const;
  if (type.form === 'sampler') return { ...common, space: 'sampler' };
  if (type.form === 'texture') return { ...common, space: 'texture', extent: extent(4), kind: type.kind };
  const space = type.space as 'uniform' | 'storage' | 'workgroup';
  return { ...common, space, size: sizeOf(type.target) / 4, extent: extent(global.slot ? 1 : 0) };
}
