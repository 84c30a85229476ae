// How a shader reads a buffer: by whole texels.
import { Emitter } from '../../../ir/flat/emitter.js';
import { HOST, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { splitMultiples } from '../../../ir/flat/fold.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import type { Region } from '../../../ir/flat/statements.js';
import type { Uniforms } from '../device/pass.js';
import { log2Width, type Sheet } from '../device/sheet.js';
import type { Storage, Target } from './shader.js';

/** The index of the texel that holds a word, and the word's channel there. */
export function splitAddress(graph: Graph, address: Expr): [texel: Expr, channel: Expr] {
  const [texels, rest] = splitMultiples(graph, address, 4);
  if (rest.op === 'constant') return [graph.with('+', texels, rest.value >> 2), graph.u32(rest.value & 3)];
  // The words of an aligned pair share a texel, so they must come to the same expression for it.
  const [pairs, odd] = splitMultiples(graph, address, 2);
  if (odd.op !== 'constant' || odd.value > 1) return [graph.with('/', address, 4), graph.with('%', address, 4)];
  return [graph.with('/', pairs, 2), graph.apply('+', graph.with('*', graph.with('%', pairs, 2), 2), odd)];
}

/** The channels of a buffer's texel, as its sheet holds them. */
export function fetchTexel(graph: Graph, target: Target, memory: Memory, texel: Expr): Expr[] {
  return graph.texel('fetch', memory, [texel], target.storageOf(memory) === 'floats' ? 'f32' : 'u32');
}

/** Turns each read of a buffer's word into a channel of a texel, so that neighbours share a fetch. */
export function fetchByTexel(graph: Graph, target: Target, region: Region): Region {
  const rewriter: Rewriter = new Rewriter(new Emitter(graph), (expr) => {
    if (expr.op !== 'read' || expr.source === HOST || expr.memory.table || target.storageOf(expr.memory) === 'ranks')
      return undefined;
    const [texel, channel] = splitAddress(graph, rewriter.map(expr.args[0]));
    const [x, y, z, w] = fetchTexel(graph, target, expr.memory, texel);
    const odd = graph.with('==', graph.with('%', channel, 2), 1);
    return graph.reinterpret(
      graph.choose(graph.with('<', channel, 2), graph.choose(odd, y, x), graph.choose(odd, w, z)),
      expr.kind,
    );
  });
  return rewriter.rewriteRegion(region);
}

export function declareBuffer({ name }: Memory, storage: Storage, packed: boolean, grid?: string): string {
  const sign = storage === 'floats' ? '' : 'u';
  const fetch = `texelFetch(${packed ? 'packedSheet' : `${name}_sheet`}, ivec2(at & ${name}_grid.y, at >> ${name}_grid.z), 0)`;
  const sampler = packed ? '' : `uniform ${sign}sampler2D ${name}_sheet;\n`;
  return `${sampler}${grid ? `const uvec3 ${name}_grid = uvec3(${grid})` : `uniform uvec3 ${name}_grid`};
${sign}vec4 ${name}_fetch(uint texel) {
  uint at = texel + ${name}_grid.x;
  return ${packed && !sign ? `uintBitsToFloat(${fetch})` : fetch};
}
`;
}

/** The uniforms that `declareBuffer` asks for. The binding starts at the texel `first`. */
export function bufferUniforms(name: string, sheet: Sheet, first = 0): Uniforms {
  return { [`${name}_sheet`]: sheet, [`${name}_grid`]: [first, sheet.width - 1, log2Width(sheet)] };
}
