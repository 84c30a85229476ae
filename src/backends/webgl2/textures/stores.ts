// The gather pass that takes a kernel's stores to a texture's sheet.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { times } from '../../../ir/flat/expr.js';
import type { StorageFormat } from '../../../ir/texture-formats.js';
import { VECTORS } from '../glsl/scalars.js';
import { fragmentLeaves } from '../glsl/leaves.js';
import { buildShader, type Shader } from '../glsl/shader.js';
import { placementLeaves, runOwner, type Gather } from '../passes/gather.js';
import type { PassContext } from '../passes/invocation.js';
import { isSliced } from './binding.js';
import { rawVectorOf } from './glsl.js';

export function textureShader(context: PassContext, gather: Gather): Shader {
  const { graph } = context.kernel;
  const { memory } = gather;
  const emitter = new Emitter(graph);
  const placement = placementLeaves(graph, memory);
  const place = fragmentLeaves(graph).map((leaf, axis) => graph.apply('-', leaf, placement[axis]));
  const [column, row] = place.map((along, axis) => graph.apply('/', along, memory.extent[axis]));
  const at = isSliced(memory)
    ? [
        ...place.map((along, axis) => graph.apply('%', along, memory.extent[axis])),
        graph.apply('+', graph.apply('*', row, placement[2]), column),
      ]
    : [...place, graph.u32(0)];
  const [stored, ...channels] = times(5, (): Cell => ({}));
  emitter.set(stored, graph.false);

  for (const owner of gather.owners) {
    runOwner(emitter, context, gather, owner, at, ({ valid, address, values }) =>
      emitter.branch(graph.all([valid, ...at.map((along, axis) => graph.apply('==', address[axis], along))]), () => {
        emitter.set(stored, graph.true);
        channels.forEach((cell, i) => emitter.set(cell, values[i]));
      }),
    );
  }
  const { name, kind } = memory;
  const type = rawVectorOf(context.storageOf(memory) as StorageFormat);
  const values = [stored, ...channels].map((cell) => emitter.get(cell) ?? graph.constant(0, kind));
  return buildShader({
    graph,
    target: context,
    region: { body: emitter.body, values },
    ending: {
      outputs: [type],
      texture: memory,
      write: ([hit, ...results]) => `${type} texel = ${name}_encode(${VECTORS[kind]}(${results.join(', ')}));
  if (!${hit}) texel = texelFetch(${name}_sheet, ivec2(gl_FragCoord.xy), 0);
  result0 = texel;`,
    },
  });
}
