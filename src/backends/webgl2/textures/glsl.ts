// GLSL for loading, filtering and storing texels. It may call the helpers of glsl/math.ts.
// In the templates, `$` stands for the prefix of one texture's names.
import type { SamplerState, TextureBinding } from '../../../core/backend.js';
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import type { TextureDimension } from '../../../ir/types.js';
import type { Uniforms } from '../device/gpu.js';
import { ceilLog2 } from '../device/sheet.js';
import type { GlTexture } from './texture.js';

const VECTORS = { f32: 'vec4', i32: 'ivec4', u32: 'uvec4' };
/** A wrapping mode's number is its period, in widths of the texture. */
const ADDRESS_MODES = ['clamp-to-edge', 'repeat', 'mirror-repeat'];

function named(name: string, template: string): string {
  return template.replace(/\$/g, () => `${name}_`);
}

function vectorOf(format: StorageFormat): string {
  return VECTORS[formatInfo(format).kind];
}

function rawVectorOf(format: StorageFormat): string {
  return format === 'rgba8unorm' ? 'vec4' : 'uvec4';
}

function eachChannel(helper: string, vector: string): string {
  return [...'xyzw'].map((channel) => `${helper}(${vector}.${channel})`).join(', ');
}

/** The value of the texel `raw`. */
function decoding(format: StorageFormat): string {
  const { channels, bits, encoding, kind, blueFirst } = formatInfo(format);
  if (format === 'rgba8unorm') return 'return raw;';
  if (bits === 32) {
    const value = `${kind === 'f32' ? 'uintBitsToFloat' : ''}(raw.${'xyzw'.slice(0, channels)})`;
    return `return ${vectorOf(format)}(${value}${channels < 4 ? `, ${'0, '.repeat(3 - channels)}1` : ''});`;
  }
  const raised = bits === 8 ? 'raw.xxxx << uvec4(24, 16, 8, 0)' : 'raw.xxyy << uvec4(16, 0, 16, 0)';
  const fields = encoding[0] === 's' ? 'ivec4' : 'uvec4';
  const value = {
    unorm: 'vec4(fields) / 255.0',
    snorm: 'max(vec4(fields) / 127.0, -1.0)',
    uint: 'fields',
    sint: 'fields',
    float: `vec4(${eachChannel('wgsl_fromHalf', 'fields')})`,
  }[encoding];
  return `${fields} fields = ${fields}(${raised})${blueFirst ? '.zyxw' : ''} >> ${32 - bits};
  return ${value};`;
}

/** The texel that holds `value`. */
function encoding(format: StorageFormat): string {
  const { bits, encoding, kind, blueFirst } = formatInfo(format);
  if (bits === 32) return `return ${kind === 'f32' ? 'floatBitsToUint' : 'uvec4'}(value);`;
  const largest = 2 ** bits - 1;
  const fields = {
    unorm: 'floor(clamp(value, 0.0, 1.0) * 255.0 + 0.5)',
    snorm: 'ivec4(floor(clamp(value, -1.0, 1.0) * 127.0 + 0.5))',
    uint: `min(value, ${largest}u)`,
    sint: `clamp(value, ${~(largest >> 1)}, ${largest >> 1})`,
    float: eachChannel('wgsl_toHalf', 'value'),
  }[encoding];
  // Rounding here makes it the same on every device, and lets `decode` see what is stored.
  if (format === 'rgba8unorm') return `return ${fields} * (1.0 / 255.0);`;
  return `uvec4 fields = uvec4(${fields})${blueFirst ? '.zyxw' : ''} & ${largest}u;
  return uvec4(${bits === 8 ? 'fields.x | fields.y << 8 | fields.z << 16 | fields.w << 24, 0' : 'fields.xz | fields.yw << 16'}, 0, 0);`;
}

/** Declares `NAME_encode(value)`, which gives what to output to the sheet, and its inverse `NAME_decode(raw)`. */
export function texelCodec(name: string, format: StorageFormat): string {
  const [vector, raw] = [vectorOf(format), rawVectorOf(format)];
  // Encoding spares itself a division, which is exact enough for the sheet but not for a load.
  const decode = format === 'rgba8unorm' ? 'return floor(raw * 255.0 + 0.5) / 255.0;' : decoding(format);
  return `${raw} ${name}_encode(${vector} value) {
  ${encoding(format)}
}
${vector} ${name}_decode(${raw} raw) {
  ${decode}
}
`;
}

/**
 * Declares the uniforms of `textureUniforms`, `NAME_load(ivec3 at, int level)`, which is zero out of range, and
 * `ivec3 NAME_extent(int level)`. Levels count from the bound base. `at.z` is the layer or depth, where there is one.
 */
export function textureReader(name: string, format: StorageFormat, dimension: TextureDimension): string {
  const vector = vectorOf(format);
  const sliced = dimension === '3d' || dimension === '2d_array';
  // The base level has uniforms of its own, so that a constant level 0 costs no arithmetic. See atlas.ts for the rest.
  return named(
    name,
    `uniform ${format === 'rgba8unorm' ? '' : 'u'}sampler2D $sheet;
uniform ivec4 $base;
uniform ivec4 $size;
uniform ivec4 $stack;
uniform ivec2 $mips;
ivec3 $extent(int level) {
  ivec3 size = max($size.xyz >> (($mips.x + level) & 31), 1);
  return ivec3(level == 0 ? $base.zw : size.xy, ${dimension === '3d' ? 'size.z' : '$size.z'});
}
${vector} $fetch(ivec3 at, int level) {
  int before = ($mips.x + level - 1) & 31;
  ivec2 origin = level == 0 ? $base.xy : $stack.xy + $stack.zw * ($size.xy - ($size.xy >> before) + before);
  ${sliced ? 'origin += ivec2(at.z & ((1 << $size.w) - 1), at.z >> $size.w) * $extent(level).xy;' : ''}
  ${rawVectorOf(format)} raw = texelFetch($sheet, origin + at.xy, 0);
  ${decoding(format)}
}
${vector} $load(ivec3 at, int level) {
  uvec3 size = uvec3($extent(level));
  bool inside = uint(at.x) < size.x && uint(at.y) < size.y${sliced ? ' && uint(at.z) < size.z' : ''};
  ${vector} value = $fetch(at, level);
  return inside && (level == 0 || uint(level) < uint($mips.y)) ? value : ${vector}(0);
}
`,
  );
}

/**
 * Follows `textureReader`. Declares `NAME_gather(modes, component, at, layer, offset)` and, for a float format,
 * `NAME_sample(modes, filters, at, layer, level, offset)`. `modes` and `filters` come from `samplerVectors`.
 */
export function textureSampling(name: string, format: StorageFormat, dimension: TextureDimension): string {
  const vector = vectorOf(format);
  const solid = dimension === '3d';
  const plane = (z: string): string => `mix(
    mix($fetch(ivec3(low.xy, ${z}), level), $fetch(ivec3(high.x, low.y, ${z}), level), weight.x),
    mix($fetch(ivec3(low.x, high.y, ${z}), level), $fetch(ivec3(high.xy, ${z}), level), weight.x), weight.y)`;
  const gather = `ivec3 $texel(ivec4 modes, vec3 whole, int layer, int level, ivec3 offset) {
  ivec3 size = $extent(level);
  ivec3 at = ivec3(clamp(whole, -1e9, 1e9)) + offset;
  return ivec3(wgsl_wrap(at.x, size.x, modes.x), wgsl_wrap(at.y, size.y, modes.y),
    ${solid ? 'wgsl_wrap(at.z, size.z, modes.z)' : 'clamp(layer, 0, size.z - 1)'});
}
${vector} $gather(ivec4 modes, int component, vec2 at, int layer, ivec2 offset) {
  vec3 whole = vec3(floor(at * vec2($base.zw) - 0.5), 0);
  ivec3 low = $texel(modes, whole, layer, 0, ivec3(offset, 0));
  ivec3 high = $texel(modes, whole, layer, 0, ivec3(offset + 1, 0));
  return ${vector}($fetch(ivec3(low.x, high.yz), 0)[component], $fetch(high, 0)[component],
    $fetch(ivec3(high.x, low.yz), 0)[component], $fetch(low, 0)[component]);
}
`;
  const sample = `vec4 $filtered(ivec4 modes, bool linear, vec3 at, int layer, int level, ivec3 offset) {
  vec3 place = at * vec3($extent(level)) - (linear ? 0.5 : 0.0);
  vec3 whole = floor(place);
  ivec3 low = $texel(modes, whole, layer, level, offset);
  if (!linear) return $fetch(low, level);
  ivec3 high = $texel(modes, whole, layer, level, offset + 1);
  vec3 weight = place - whole;
  return ${solid ? `mix(${plane('low.z')}, ${plane('high.z')}, weight.z)` : plane('low.z')};
}
vec4 $sample(ivec4 modes, vec4 filters, vec3 at, int layer, float level, ivec3 offset) {
  float detail = clamp(level, filters.z, filters.w);
  bool linear = (detail > 0.0 ? filters.y : filters.x) != 0.0;
  detail = min(detail, float($mips.y - 1));
  if (modes.w == 0) detail = ceil(detail - 0.5);
  vec4 value = $filtered(modes, linear, at, layer, int(detail), offset);
  if (fract(detail) == 0.0) return value;
  return mix(value, $filtered(modes, linear, at, layer, int(detail) + 1, offset), fract(detail));
}
`;
  return named(name, vector === 'vec4' ? gather + sample : gather);
}

export function textureUniforms(name: string, { texture, baseMipLevel, mipLevelCount }: TextureBinding): Uniforms {
  const { sheet, atlas, shape } = texture as GlTexture;
  const { x, y, width, height, columns } = atlas.levels[baseMipLevel];
  return {
    [`${name}_sheet`]: sheet,
    [`${name}_base`]: [x, y, width, height],
    [`${name}_size`]: [...shape.size, ceilLog2(columns)],
    [`${name}_stack`]: atlas.stack,
    [`${name}_mips`]: [baseMipLevel, mipLevelCount],
  };
}

/** A sampler as an `ivec4` and a `vec4`. */
export function samplerVectors(state: SamplerState): { modes: number[]; filters: number[] } {
  const addressing = [state.addressModeU, state.addressModeV, state.addressModeW];
  return {
    modes: [...addressing.map((mode) => ADDRESS_MODES.indexOf(mode)), +(state.mipmapFilter === 'linear')],
    filters: [+(state.magFilter === 'linear'), +(state.minFilter === 'linear'), state.lodMinClamp, state.lodMaxClamp],
  };
}
