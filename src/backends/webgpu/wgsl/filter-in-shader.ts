// Sampling by `textureLoad` and arithmetic, for textures that the device will not sample.
import type { BytesBinding, SamplerState } from '../../../core/backend.js';
import { textureArgument, type Func, type Program } from '../../../ir/nodes.js';
import { constant, replaceGlobals, rewriteProgram } from '../../../ir/passes/rewrite.js';
import { scalarType, typeName, vectorType, type TextureType, type Type } from '../../../ir/types.js';

/** Column 0 has the address modes and the mipmap filter. Column 1 has the other filters and the range of levels. */
const STATE: Type = { form: 'matrix', kind: 'f32', columns: 2, rows: 4 };
const ADDRESS_MODES = ['clamp-to-edge', 'repeat', 'mirror-repeat'];

export function samplerAsUniform(sampler: SamplerState): BytesBinding {
  const state = new Float32Array([
    ...[sampler.addressModeU, sampler.addressModeV, sampler.addressModeW].map((mode) => ADDRESS_MODES.indexOf(mode)),
    ...[sampler.mipmapFilter, sampler.magFilter, sampler.minFilter].map((filter) => Number(filter === 'linear')),
    sampler.lodMinClamp,
    sampler.lodMaxClamp,
  ]);
  return { kind: 'bytes', bytes: new Uint8Array(state.buffer) };
}

const LEVELS = 'default 1 2 3 4 5 6 7 8 9 10 11 12 13 14';

const WRAP = `
fn wrapTexel(texel: vec3i, size: vec3i, modes: vec3f) -> vec3i {
  let period = select(size, 2 * size, modes == vec3(2.0));
  let repeated = select(texel % period, period - 1 - (-1 - texel) % period, texel < vec3(0));
  return select(select(repeated, period - 1 - repeated, repeated >= size), clamp(texel, vec3(0), size - 1), modes == vec3(0.0));
}`;

/** Each function works in three dimensions, with a size of 1 along those that the texture lacks. */
function helpersFor(type: TextureType, suffix: string, byLevel: boolean): string {
  const axes = parseInt(type.dimension);
  const isArray = type.dimension === '2d_array';
  const widen = (kind: string, value: string, filler: number): string =>
    `vec3${kind}(${value}${`, ${filler}`.repeat(3 - axes)})`;
  const vector = (kind: string): string => (axes > 1 ? `vec${axes}<${kind}>` : kind);
  const common = `t: ${typeName(type)}, state: mat2x4f, layer: u32`;
  const place = `${common}, coords: ${vector('f32')}, offset: ${vector('i32')}`;
  const texel = `vec4<${type.kind}>`;
  const load = (at: string, level: string): string => `texel${suffix}(t, state, layer, ${at}, ${level})`;
  const fetch = (level: string): string =>
    `return textureLoad(t, wrapped.${'xyz'.slice(0, axes)}, ${isArray ? 'min(layer, textureNumLayers(t) - 1), ' : ''}${level});`;
  const shared = `
fn size${suffix}(t: ${typeName(type)}, level: u32) -> vec3u { return max(${widen('u', 'textureDimensions(t)', 1)} >> vec3(level), vec3(1)); }
fn texel${suffix}(${common}, at: vec3i, level: u32) -> ${texel} {
  let wrapped = wrapTexel(at, vec3i(size${suffix}(t, level)), state[0].xyz);
  ${
    byLevel
      ? `switch level { ${LEVELS.split(' ')
          .map((level) => `case ${level} { ${fetch(level === 'default' ? '0' : level)} }`)
          .join(' ')} }`
      : fetch('level')
  }
}
fn Gather${suffix}(${place}, component: u32) -> ${texel} {
  let first = vec3i(floor(${widen('f', 'coords', 0.5)} * vec3f(size${suffix}(t, 0)) - 0.5)) + ${widen('i', 'offset', 0)};
  return vec4(${['0, 1', '1, 1', '1, 0', '0, 0'].map((corner) => `${load(`first + vec3(${corner}, 0)`, '0')}[component]`).join(', ')});
}`;
  if (type.kind !== 'f32') return shared;
  return `${shared}
fn level${suffix}(${place}, level: u32, isLinear: bool) -> vec4f {
  let position = ${widen('f', 'coords', 0.5)} * vec3f(size${suffix}(t, level)) - select(0.0, 0.5, isLinear);
  let first = vec3i(floor(position)) + ${widen('i', 'offset', 0)};
  if !isLinear { return ${load('first', 'level')}; }
  var sum = vec4f();
  for (var corner = 0; corner < ${2 ** axes}; corner++) {
    let side = vec3(corner, corner >> 1, corner >> 2) & vec3(1);
    let weights = select(1 - fract(position), fract(position), side == vec3(1));
    sum += weights.x * weights.y * weights.z * ${load('first + side', 'level')};
  }
  return sum;
}
fn SampleLevel${suffix}(${place}, level: f32) -> vec4f {
  let detail = clamp(level, state[1].z, state[1].w);
  let isLinear = select(state[1].x, state[1].y, detail > 0) != 0;
  let clamped = min(detail, f32(textureNumLevels(t) - 1));
  let chosen = select(ceil(clamped - 0.5), clamped, state[0].w != 0);
  let lower = level${suffix}(t, state, layer, coords, offset, u32(chosen), isLinear);
  if fract(chosen) == 0 { return lower; }
  return mix(lower, level${suffix}(t, state, layer, coords, offset, u32(chosen) + 1, isLinear), fract(chosen));
}`;
}

/**
 * Each sampler becomes a uniform of the same name, which `samplerAsUniform` fills. It needs `specialiseCalls` first.
 * With `byLevel`, each mip level has a load of its own, for the reason in `llvmpipe.ts`.
 */
export function filterInShader(source: Program, byLevel: boolean): { program: Program; helpers: string } {
  const withUniforms = replaceGlobals(source, (global) =>
    global.type.form === 'sampler'
      ? { ...global, type: { form: 'pointer', space: 'uniform', access: 'read', target: STATE } }
      : global,
  );
  const helpers = new Set([WRAP]);
  const program = rewriteProgram(withUniforms, (node, code) => {
    if (node.op !== 'texture' || !node.roles.includes('sampler')) return;
    const [texture, sampler, layer, coords, offset, level, component] = (
      ['texture', 'sampler', 'layer', 'coords', 'offset', 'level', 'component'] as const
    ).map((role) => textureArgument(node, role));
    const type = texture!.type as TextureType;
    const suffix = type.dimension + type.kind;
    helpers.add(helpersFor(type, suffix, byLevel));
    const axes = parseInt(type.dimension);
    const args = [
      texture!,
      code.add('load', STATE, [sampler!]),
      layer ? code.unsigned(code.compute('max', layer.type, layer, constant(layer.type))) : constant(scalarType('u32')),
      coords!,
      offset ?? constant(axes > 1 ? vectorType('i32', axes) : scalarType('i32')),
      level ?? code.unsigned(component!),
    ];
    const callee: Func = {
      name: node.operation + suffix,
      parameters: [],
      result: node.type,
      body: [],
      span: node.span,
    };
    return code.add('call', node.type, args, { callee });
  });
  return { program, helpers: [...helpers].join('\n') };
}
