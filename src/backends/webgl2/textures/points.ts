// Stores to a texture that are scattered. This comes with scattering.ts, and reaches the rest through their part.
import type { Expr, Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import { VECTORS } from '../glsl/scalars.js';
import { textures } from '../parts.js';
import { placementLeaves } from '../passes/gather.js';

/** An address's column and row in the sheet, in 16 bits each. */
export function packedPlace(graph: Graph, memory: Memory, address: readonly Expr[]): Expr {
  const placement = placementLeaves(graph, memory);
  const slice = textures.code.isSliced(memory) ? address[2] : graph.u32(0);
  const [x, y] = (['%', '/'] as const).map((part, axis) => {
    const skipped = graph.apply('*', graph.apply(part, slice, placement[2]), memory.extent[axis]);
    return graph.apply('+', address[axis], graph.apply('+', placement[axis], skipped));
  });
  return graph.apply('+', x, graph.with('*', y, 0x10000));
}

/** The end of the fragment shader for a point, whose `value` has the bits of what was stored. */
export function pointOutput(format: StorageFormat): string {
  const { kind } = formatInfo(format);
  return `${textures.code.texelCodec('target', format)}out ${textures.code.rawVectorOf(format)} result;
void main() { result = target_encode(${kind === 'f32' ? 'uintBitsToFloat' : VECTORS[kind]}(value)); }`;
}
