// Filtering, which is done in the shader. It is loaded with the first kernel that has a sampler.
import type { SamplerState } from '../../../core/backend.js';
import type { Uniforms } from '../device/pass.js';

/** A wrapping mode's number is its period, in widths of the texture. */
const ADDRESS_MODES = ['clamp-to-edge', 'repeat', 'mirror-repeat'];

/**
 * Declares `$texel`, which applies the address modes, and, for a float format,
 * `$sample(modes, filters, at, layer, level, offset)`. `modes` and `filters` are a sampler's uniforms.
 */
export function samplingTemplate(vector: string, solid: boolean): string {
  const plane = (z: string, first = `$fetch(ivec3(low.xy, ${z}), level)`): string => `mix(
    mix(${first}, $fetch(ivec3(high.x, low.y, ${z}), level), weight.x),
    mix($fetch(ivec3(low.x, high.y, ${z}), level), $fetch(ivec3(high.xy, ${z}), level), weight.x), weight.y)`;
  const near = plane('low.z', 'value');
  const addressing = `int $wrap(int at, int size, int mode) {
  if (mode != 0) {
    int period = size * mode;
    int rest = (at ^ at >> 31) % period;
    int mirrored = period - 1 - rest;
    at = rest >= size || mode == 1 && at < 0 ? mirrored : rest;
  }
  return clamp(at, 0, size - 1);
}
ivec3 $texel(ivec4 modes, vec3 whole, int layer, int level, ivec3 offset) {
  ivec3 size = $extent(level);
  ivec3 at = ivec3(clamp(whole, -1e9, 1e9)) + offset;
  return ivec3($wrap(at.x, size.x, modes.x), $wrap(at.y, size.y, modes.y),
    ${solid ? '$wrap(at.z, size.z, modes.z)' : 'clamp(layer, 0, size.z - 1)'});
}
`;
  const sample = `vec4 $filtered(ivec4 modes, bool linear, vec3 at, int layer, int level, ivec3 offset) {
  vec3 place = at * vec3($extent(level)) - (linear ? 0.5 : 0.0);
  vec3 whole = floor(place);
  ivec3 low = $texel(modes, whole, layer, level, offset);
  vec4 value = $fetch(low, level);
  if (linear) {
    ivec3 high = $texel(modes, whole, layer, level, offset + 1);
    vec3 weight = place - whole;
    value = ${solid ? `mix(${near}, ${plane('high.z')}, weight.z)` : near};
  }
  return value;
}
vec4 $sample(ivec4 modes, vec4 filters, vec3 at, int layer, float level, ivec3 offset) {
  float detail = clamp(level, filters.z, filters.w);
  bool linear = (detail > 0.0 ? filters.y : filters.x) != 0.0;
  detail = min(detail, float($mips.y - 1));
  if (modes.w == 0) detail = ceil(detail - 0.5);
  vec4 value = $filtered(modes, linear, at, layer, int(detail), offset);
  if (fract(detail) != 0.0) value = mix(value, $filtered(modes, linear, at, layer, int(detail) + 1, offset), fract(detail));
  return value;
}
`;
  return vector === 'vec4' ? addressing + sample : addressing;
}

export function declareSampler(name: string): string {
  return `uniform ivec4 ${name}_modes;\nuniform vec4 ${name}_filters;\n`;
}

export function samplerUniforms(name: string, state: SamplerState): Uniforms {
  const { addressModeU, addressModeV, addressModeW, magFilter, minFilter, mipmapFilter } = state;
  const addressing = [addressModeU, addressModeV, addressModeW].map((mode) => ADDRESS_MODES.indexOf(mode));
  return {
    [`${name}_modes`]: [...addressing, +(mipmapFilter === 'linear')],
    [`${name}_filters`]: [+(magFilter === 'linear'), +(minFilter === 'linear'), state.lodMinClamp, state.lodMaxClamp],
  };
}
