// A scatter pass draws a point for each slot, at the address that its record holds.
import { DownlevelError } from '../../ir/errors.js';
import { locate } from '../../ir/source-errors.js';
import { times, type Memory } from '../../ir/flat/expr.js';
import type { Graph } from '../../ir/flat/graph.js';
import { statementsIn, type Store } from '../../ir/flat/statements.js';
import type { StorageFormat } from '../../ir/texture-formats.js';
import type { BoundResources } from './bound-resources.js';
import type { Gpu } from './device/gpu.js';
import type { Sheet } from './device/sheet.js';
import { listReader, listUniforms } from './device/words.js';
import { nameOf, type Journal } from './explain.js';
import { HEADER } from './glsl/header.js';
import { helpersFor } from './glsl/math.js';
import { splitAddress } from './glsl/buffers.js';
import type { Storage } from './glsl/shader.js';
import type { Records } from './records/recorded-passes.js';
import { NO_ADDRESS, type PassContext } from './passes/invocation.js';
import type { Write } from './plan/phase.js';
import { packedPlace, pointOutput } from './textures/points.js';

/** Keeps each draw well short of a driver's watchdog. */
const POINTS_PER_DRAW = 2 ** 16;

interface ScatterShader {
  readonly vertex: string;
  readonly fragment: string;
  /** A point must leave the rest of its texel alone, so there is one masked draw for each channel that it may start at. */
  readonly starts: readonly number[];
  readonly size: number;
}

export interface Scatter {
  readonly shader: ScatterShader;
  readonly memory: Memory;
  /** The sheets of its records. */
  readonly addresses: number;
  readonly values: number;
}

function output(memory: Memory, storage: Storage): string {
  if (memory.space === 'texture') return pointOutput(storage as StorageFormat);
  return storage === 'floats'
    ? 'out vec4 result;\nvoid main() { result = uintBitsToFloat(value); }'
    : 'out uvec4 result;\nvoid main() { result = value; }';
}

/** The address is the first word of the sheet `addresses`. Up to three values follow it, and four fill `values`. */
function scatterShader(graph: Graph, { memory, address, values }: Write, storage: Storage): ScatterShader {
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

export function planScatter({ kernel, storageOf }: PassContext, records: Records, write: Write): Scatter {
  const { memory } = write;
  const apart = write.values.length === 4;
  const place = memory.space === 'texture' ? packedPlace(kernel.graph, memory, write.address) : undefined;
  const addresses = records.addWrite(write, apart ? [] : write.values, place);
  const values = apart ? records.addTexel(write.values) : addresses;
  return { shader: scatterShader(kernel.graph, write, storageOf(memory)), memory, addresses, values };
}

export function drawScatter(
  gpu: Gpu,
  { shader, memory, addresses, values }: Scatter,
  sheetAt: (index: number) => Sheet,
  slots: number,
  resources: BoundResources,
): void {
  const { vertex, fragment, starts, size } = shader;
  const resource = resources.writable(memory);
  const { sheet } = resource;
  const records = {
    ...listUniforms('addresses', sheetAt(addresses)),
    ...listUniforms('values', sheetAt(values)),
    target: [sheet.width, sheet.height],
  };
  for (const start of starts) {
    const colorMask = times(4, (channel) => channel >= start && channel < start + size);
    for (let firstSlot = 0; firstSlot < slots; firstSlot += POINTS_PER_DRAW) {
      const points = Math.min(slots - firstSlot, POINTS_PER_DRAW);
      gpu.draw({ vertex, fragment, uniforms: { ...records, start, firstSlot }, targets: [sheet], points, colorMask });
    }
  }
  resource.touch();
}

export function checkPoints(gpu: Gpu, { memory }: Scatter): void {
  if (gpu.abilities.points) return;
  const message = `stores to '${memory.global!.name}' need points, which this WebGL2 device draws wrongly`;
  throw new DownlevelError('unsupported', message);
}

export function notesOn({ variant, phases }: Journal): string[] {
  const { kernel, settings } = variant.planner;
  const stores = statementsIn(kernel.body).filter((statement): statement is Store => statement.op === 'store');
  return [...phases.keys()]
    .flatMap(({ scatters }) => scatters)
    .map(({ memory }) => {
      const { line } = locate(
        settings.program.source,
        stores.find((store) => store.memory === memory)?.span?.start ?? 0,
      );
      return `Stores to ${nameOf(memory)} (line ${line}) are scattered as points, which is slower than writing own elements.`;
    });
}
