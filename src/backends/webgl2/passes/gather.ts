// A gather pass has a fragment for each texel of a buffer or texture. It runs the invocations that might store there.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { HOST, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { VECTORS } from '../glsl/scalars.js';
import { laneLeaf, ownTexel } from '../glsl/leaves.js';
import { fetchTexel, splitAddress } from '../glsl/buffers.js';
import { buildShader, type Merging, type Shader } from '../glsl/shader.js';
import { records, textures } from '../parts.js';
import { probeLeaves, type Owner } from '../plan/owners.js';
import type { Write } from '../plan/phase.js';
import { runInvocation, type PassContext, type Recorded } from './invocation.js';

export interface Gather {
  readonly memory: Memory;
  readonly writes: readonly Write[];
  readonly owners: readonly Owner[];
  readonly recorded: ReadonlyMap<Expr, Recorded | undefined>;
  /** For the result of each append, what finds the slot that got a value. */
  readonly ranks?: ReadonlyMap<Expr, Memory>;
}

/** Where a binding starts in its sheet: a buffer's first texel, or the x, y and columns of slices of a texture's level. */
export function placementLeaves(graph: Graph, memory: Memory): Expr[] {
  return times(3, (i) => graph.leaf(`${memory.name} placement${i}`, HOST));
}

export function outputsOf(writes: readonly Write[]): Expr[] {
  return writes.flatMap(({ valid, address, values }) => [valid, ...address, ...values]);
}

/** Runs the owner of an address, if it has one, and gives each of its writes to `apply`. */
export function runOwner(
  emitter: Emitter,
  context: PassContext,
  gather: Gather,
  owner: Owner,
  at: readonly Expr[],
  apply: (write: Write) => void,
): void {
  const { graph } = emitter;
  const { memory, recorded, ranks } = gather;
  const writes = gather.writes.filter(({ site }) => owner.sites.includes(site));
  const probed = new Map(probeLeaves(graph, memory).map((leaf, axis) => [leaf, at[axis]]));
  let identity = new Map([...owner.identity].map(([leaf, value]) => [leaf, graph.substitute(value, probed)]));
  let plausible = graph.substitute(owner.plausible, probed);
  const [[first, ticket]] = identity;
  if (ranks?.has(first)) {
    const slot = graph.read(ranks.get(first)!, ticket, 'u32');
    plausible = graph.all([plausible, graph.with('<', slot, 0xffffffff)]);
    identity = records.code.atSlot(context, slot).set(first, ticket);
  }
  const repeated = gather.owners.length > 1 || owner.probes > 1;
  const finish = (values: Expr[]): void => {
    for (const write of writes) {
      const [valid] = values.splice(0, 1);
      apply({
        ...write,
        valid,
        address: values.splice(0, write.address.length),
        values: values.splice(0, write.values.length),
      });
    }
  };
  emitter.branch(plausible, () =>
    runInvocation(emitter, context, identity, recorded, outputsOf(writes), finish, repeated),
  );
}

/** Each lane probes one word of the texel. Its values say which channels it stores to, and then what. */
function bufferShader(context: PassContext, gather: Gather): Shader {
  const { graph } = context.kernel;
  const { memory, owners } = gather;
  const emitter = new Emitter(graph);
  const texel = graph.apply('-', ownTexel(graph), placementLeaves(graph, memory)[0]);
  const initial = fetchTexel(graph, context, memory, texel);
  const [{ kind }] = initial;
  const [hits, channels] = times(2, () => times(4, (): Cell => ({})));
  for (const cell of hits) emitter.set(cell, graph.false);

  const apply = ({ valid, address, values }: Write): void =>
    emitter.branch(graph.all([valid, graph.apply('==', splitAddress(graph, address[0])[0], texel)]), () =>
      values.forEach((value, word) => {
        const [, channel] = splitAddress(graph, graph.with('+', address[0], word));
        const stored = graph.reinterpret(value, kind);
        channels.forEach((cell, i) => {
          const here = graph.with('==', channel, i);
          if (here === graph.false) return;
          emitter.set(cell, graph.choose(here, stored, emitter.get(cell) ?? stored));
          emitter.set(hits[i], graph.any([here, emitter.get(hits[i])!]));
        });
      }),
    );
  const lanes = Math.max(...owners.map(({ probes }) => probes));
  const lane = graph.bounded(laneLeaf(graph), lanes - 1);
  for (const owner of owners) {
    const word = graph.apply('+', graph.with('*', texel, 4), graph.with('*', lane, lanes > 1 ? owner.spacing : 0));
    emitter.branch(graph.with('<', lane, owner.probes), () => runOwner(emitter, context, gather, owner, [word], apply));
  }

  const values = [...hits, ...channels].map((cell) => emitter.get(cell) ?? graph.constant(0, kind));
  const add: Merging['add'] = (results, laneValues) =>
    results.map((old, i) => graph.choose(laneValues[i], laneValues[4 + i], old));
  const type = VECTORS[kind];
  return buildShader({
    graph,
    target: context,
    region: { body: emitter.body, values },
    merging: { lanes, initial, add },
    ending: { outputs: [type], write: (results) => `result0 = ${type}(${results.join(', ')});` },
  });
}

export function gatherShader(context: PassContext, gather: Gather): Shader {
  return (gather.memory.space === 'texture' ? textures.code.textureShader : bufferShader)(context, gather);
}
