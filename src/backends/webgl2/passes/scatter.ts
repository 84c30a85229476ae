// A scatter pass draws a point for each slot, at the address that its record holds.
import type { Expr, Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { StorageFormat } from '../../../ir/texture-formats.js';
import { listReader } from '../device/words.js';
import { HEADER } from '../glsl/header.js';
import { helpersFor } from '../glsl/math.js';
import { splitAddress, type Storage } from '../glsl/shader.js';
import type { Write } from '../plan/phase.js';
import { texelCodec } from '../textures/glsl.js';
import { isSliced, placementLeaves } from './gather.js';
import { NO_ADDRESS } from './record.js';

export interface ScatterShader {
  readonly vertex: string;
  readonly fragment: string;
  /** A point must leave the rest of its texel alone, so there is one masked draw for each channel that it may start at. */
  readonly starts: readonly number[];
  readonly size: number;
}

/** Where a write goes in its sheet: the index of a buffer's word, or a texel's column and row in 16 bits each. */
export function sheetAddress(graph: Graph, { memory, valid, address }: Write): Expr {
  const placement = placementLeaves(graph, memory);
  const place = (): Expr => {
    if (memory.space !== 'texture') return graph.apply('+', address[0], graph.with('*', placement[0], 4));
    const slice = isSliced(memory) ? address[2] : graph.u32(0);
    const [x, y] = (['%', '/'] as const).map((part, axis) => {
      const origin = graph.apply(
        '+',
        placement[axis],
        graph.apply('*', graph.apply(part, slice, placement[2]), memory.extent[axis]),
      );
      return graph.apply('+', address[axis], origin);
    });
    return graph.apply('+', x, graph.with('*', y, 0x10000));
  };
  return graph.choose(valid, place(), graph.u32(NO_ADDRESS));
}

function output(memory: Memory, storage: Storage): string {
  if (memory.space !== 'texture') {
    return storage === 'floats'
      ? 'out vec4 result;\nvoid main() { result = uintBitsToFloat(value); }'
      : 'out uvec4 result;\nvoid main() { result = value; }';
  }
  const typed = { f32: 'uintBitsToFloat', i32: 'ivec4', u32: 'uvec4', bool: '' }[memory.kind];
  return `${texelCodec('target', storage as StorageFormat)}out ${storage === 'rgba8unorm' ? '' : 'u'}vec4 result;
void main() { result = target_encode(${typed}(value)); }`;
}

/** The address is the first word of the sheet `addresses`. Up to three values follow it, and four fill `values`. */
export function scatterShader(graph: Graph, { memory, address, values }: Write, storage: Storage): ScatterShader {
  const size = values.length;
  const texture = memory.space === 'texture';
  const [, channel] = splitAddress(graph, address[0]);
  const starts = size > 2 ? [0] : channel.op === 'constant' ? [channel.value] : size === 2 ? [0, 2] : [0, 1, 2, 3];
  const vertex = `${HEADER}${listReader('addresses')}${listReader('values')}uniform uvec2 target;
uniform uint start;
uniform int firstSlot;
flat out uvec4 value;
void main() {
  uvec4 record = addresses(firstSlot + gl_VertexID);
  uint address = record.x;
  uvec2 place = ${texture ? 'uvec2(address & 0xffffu, address >> 16)' : 'uvec2(address >> 2 & target.x - 1u, (address >> 2) / target.x)'};
  bool drawn = address != ${NO_ADDRESS}u${texture ? '' : ' && (address & 3u) == start'};
  value = ${['record.yyyy', 'record.yzyz', 'record.yzww', 'values(firstSlot + gl_VertexID)'][size - 1]};
  gl_Position = drawn ? vec4((vec2(place) * 2.0 + 1.0) / vec2(target) - 1.0, 0.0, 1.0) : vec4(-4.0, -4.0, 4.0, 1.0);
  gl_PointSize = 1.0;
}`;
  const text = `flat in uvec4 value;\n${output(memory, storage)}`;
  return { vertex, fragment: HEADER + helpersFor(text) + text, starts, size };
}
