// Makes a whole fragment shader of flat code.
import { Emitter, type Cell } from '../../../ir/flat/emitter.js';
import { times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { Graph } from '../../../ir/flat/graph.js';
import { Rewriter } from '../../../ir/flat/rewriter.js';
import type { Region } from '../../../ir/flat/statements.js';
import type { StorageFormat } from '../../../ir/texture-formats.js';
import type { Abilities } from '../device/abilities.js';
import { arrays, atomics, packing, sampling, textures } from '../parts.js';
import { declareBuffer, fetchByTexel } from './buffers.js';
import { HEADER } from './header.js';
import { fragmentLeaves, laneLeaf } from './leaves.js';
import { helpersFor } from './math.js';
import { printRegion } from './print.js';

/** How a memory reaches a shader: a texture by its format, and `'ranks'` for the inverse of an append's results. */
export type Storage = 'floats' | 'bits' | 'uniforms' | 'ranks' | StorageFormat;

export interface Target {
  readonly abilities: Pick<Abilities, 'textureUnits' | 'loopCap'>;
  readonly storageOf: (memory: Memory) => Storage;
}

export interface Shader {
  readonly fragment: string;
  readonly passed: readonly Expr[];
  readonly memories: readonly Memory[];
  /** Buffers beyond the device's texture units. They are read from one sheet, `packed`, which they are copied into. */
  readonly packed: readonly Memory[];
  readonly draft: Draft;
  /** How many lanes run in step, if any do. */
  readonly lanes?: number;
  /** Whether its lanes are neighbouring fragments: see specialising/wide.ts. */
  readonly isWide?: boolean;
  /** What the last draw used in its place. */
  specialised?: Shader;
}

/** What a shader is made from. A fragment runs `region` once for each of its lanes, which `laneLeaf` numbers. */
export interface Draft {
  readonly graph: Graph;
  readonly target: Target;
  readonly region: Region;
  readonly ending: Ending;
  readonly merging?: Merging;
}

/** How the values of a fragment's lanes come together in its results. */
export interface Merging {
  readonly lanes: number;
  readonly initial: readonly Expr[];
  readonly add: (results: readonly Expr[], laneValues: readonly Expr[]) => readonly Expr[];
}

/** For each buffer, as `x, y, z`: the first texel of its binding, its sheet's width less one, and the width's logarithm. */
export type Grids = ReadonlyMap<Memory, string>;

/** The end of a shader: its outputs, and the statements that write them from the GLSL for the region's values. */
export interface Ending {
  readonly outputs: readonly string[];
  readonly write: (results: readonly string[]) => string;
  /** A texture that `write` encodes for, and reads the sheet of. */
  readonly texture?: Memory;
}

/** Writes four u32 values to each of `count` targets. */
export function wordsEnding(count: number): Ending {
  return {
    outputs: times(count, () => 'uvec4'),
    write: (results) =>
      times(count, (i) => `result${i} = uvec4(${results.slice(4 * i, 4 * i + 4).join(', ')});`).join('\n  '),
  };
}

/** Runs the lanes one after another, in a loop, which keeps the shader short. */
export function lanesInTurn({ graph, region, merging }: Draft): Region {
  if (!merging) return region;
  const emitter = new Emitter(graph);
  const cells = merging.initial.map((): Cell => ({}));
  const get = (): Expr[] => cells.map((cell) => emitter.get(cell)!);
  const set = (results: readonly Expr[]): void => cells.forEach((cell, i) => emitter.set(cell, results[i]));
  set(merging.initial);
  emitter.repeat(merging.lanes, (lane) => {
    const rewriter = new Rewriter(emitter);
    rewriter.bind([laneLeaf(graph)], [lane]);
    rewriter.copy(region.body);
    set(merging.add(get(), region.values.map(rewriter.map)));
  });
  return { body: emitter.body, values: get() };
}

/** `whole` is the code for all lanes, and `fixed` has the grids that are known for good. */
export function buildShader(draft: Draft, whole = lanesInTurn(draft), fixed: Grids = new Map()): Shader {
  const { graph, target, ending } = draft;
  const leaves = new Map(fragmentLeaves(graph).map((leaf, axis) => [leaf, `uint(gl_FragCoord.${'xy'[axis]})`]));
  const printed = printRegion(fetchByTexel(graph, target, whole), leaves);
  const { code, results, passed, texels } = printed;
  const memories = [...new Set([...printed.memories, ...(ending.texture ? [ending.texture] : [])])];
  const bound = memories.filter(({ space }) => space !== 'local' && space !== 'table');
  const sheets = bound.filter((memory) => memory.space !== 'sampler' && target.storageOf(memory) !== 'uniforms');
  const packed = sheets.length > target.abilities.textureUnits ? packing.code.choosePacked(sheets, target) : [];
  const declarations = memories.map((memory) => {
    const { name, space } = memory;
    if (space === 'local') return '';
    if (space === 'sampler') return sampling.code.declareSampler(name);
    if (!sheets.includes(memory)) return arrays.code.declareArray(memory);
    const storage = target.storageOf(memory);
    if (space === 'texture') return textures.code.declareTexture(memory, storage as StorageFormat, texels, ending);
    if (storage === 'ranks') return atomics.code.findGlsl(name);
    return declareBuffer(memory, storage, packed.includes(memory), packed.length ? undefined : fixed.get(memory));
  });
  const [locals, zeroing] = arrays.loaded?.declareLocals(memories, target.abilities.loopCap) ?? ['', ''];
  const text = [
    passed.length ? `uniform uvec4 host[${Math.ceil(passed.length / 4)}];\n` : '',
    packed.length ? 'uniform usampler2D packedSheet;\n' : '',
    ...declarations,
    locals,
    ...ending.outputs.map((type, i) => `layout(location = ${i}) out ${type} result${i};\n`),
    `void main() {\n${zeroing}${code}\n  ${ending.write(results)}\n}\n`,
  ].join('');
  return { fragment: HEADER + helpersFor(text) + text, passed, memories: bound, packed, draft };
}
