// GLSL for loading and storing texels.
import type { Memory, Texel } from '../../../ir/flat/expr.js';
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import type { TextureDimension, TextureType } from '../../../ir/types.js';
import { VECTORS } from '../glsl/scalars.js';
import type { Ending } from '../glsl/shader.js';
import { rareTextures, sampling } from '../parts.js';
import { isPacked } from './texture.js';

/** In a template, `$` stands for the prefix of one texture's names. */
function named(name: string, template: string): string {
  return template.replace(/\$/g, () => `${name}_`);
}

function vectorOf(format: StorageFormat): string {
  return VECTORS[formatInfo(format).kind];
}

export function rawVectorOf(format: StorageFormat): string {
  return format === 'rgba8unorm' ? 'vec4' : 'uvec4';
}

/** The value of the texel `raw`. */
function decoding(format: StorageFormat): string {
  if (format === 'rgba8unorm') return 'return raw;';
  if (isPacked(format)) return rareTextures.code.unpacking(format);
  const { channels, kind } = formatInfo(format);
  const value = `${kind === 'f32' ? 'uintBitsToFloat' : ''}(raw.${'xyzw'.slice(0, channels)})`;
  return `return ${vectorOf(format)}(${value}${channels < 4 ? `, ${'0, '.repeat(3 - channels)}1` : ''});`;
}

/** The texel that holds `value`. */
function encoding(format: StorageFormat): string {
  // Rounding here makes it the same on every device, and lets `decode` see what is stored.
  if (format === 'rgba8unorm') return 'return floor(clamp(value, 0.0, 1.0) * 255.0 + 0.5) * (1.0 / 255.0);';
  if (isPacked(format)) return rareTextures.code.packing(format);
  return `return ${formatInfo(format).kind === 'f32' ? 'floatBitsToUint' : 'uvec4'}(value);`;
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
  ivec2 origin = $stack.xy + $stack.zw * ($size.xy - ($size.xy >> before) + before);
  origin = level == 0 ? $base.xy : origin;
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

/** Declares what `texels` and `ending` need of a texture. */
export function declareTexture(
  memory: Memory,
  format: StorageFormat,
  texels: readonly Texel[],
  ending: Ending,
): string {
  const { name } = memory;
  const { dimension } = memory.global!.type as TextureType;
  const own = texels.filter((texel) => texel.memory === memory);
  const isSampled = own.some(({ sampler }) => sampler);
  const has = (wanted: Texel['operation']): boolean => own.some(({ operation }) => operation === wanted);
  return (
    textureReader(name, format, dimension) +
    (isSampled ? textureSampling(name, format, dimension) : '') +
    (has('gather') ? textureGathering(name, format) : '') +
    (ending.texture === memory || has('quantize') ? texelCodec(name, format) : '')
  );
}

/** Follows `textureReader`. See sampling.ts for what it declares. */
export function textureSampling(name: string, format: StorageFormat, dimension: TextureDimension): string {
  return named(name, sampling.code.samplingTemplate(vectorOf(format), dimension === '3d'));
}

/** Follows `textureSampling`. */
export function textureGathering(name: string, format: StorageFormat): string {
  return named(name, rareTextures.code.gatherTemplate(vectorOf(format)));
}

export function printTexel({ operation, memory: { name }, sampler, kind }: Texel, args: string[]): string {
  const vector = (type: string, start: number, end?: number): string => `${type}(${args.slice(start, end).join(', ')})`;
  if (operation === 'load') return `${name}_load(${vector('ivec3', 0, 3)}, int(${args[3]}))`;
  if (operation === 'quantize') return `${name}_decode(${name}_encode(${vector(VECTORS[kind], 0)}))`;
  const modes = `${sampler!.name}_modes`;
  return operation === 'gather'
    ? `${name}_gather(${modes}, ${args[0]}, ${vector('vec2', 1, 3)}, ${args[3]}, ${vector('ivec2', 4)})`
    : `${name}_sample(${modes}, ${sampler!.name}_filters, ${vector('vec3', 0, 3)}, ${args[3]}, ${args[4]}, ${vector('ivec3', 5)})`;
}
