/** Declares `$gather(modes, component, at, layer, offset)`, for `textureGather`. It follows `samplingTemplate`. */
export function gatherTemplate(vector: string): string {
  return `${vector} $gather(ivec4 modes, int component, vec2 at, int layer, ivec2 offset) {
  vec3 whole = vec3(floor(at * vec2($base.zw) - 0.5), 0);
  ivec3 low = $texel(modes, whole, layer, 0, ivec3(offset, 0));
  ivec3 high = $texel(modes, whole, layer, 0, ivec3(offset + 1, 0));
  return ${vector}($fetch(ivec3(low.x, high.yz), 0)[component], $fetch(high, 0)[component],
    $fetch(ivec3(high.x, low.yz), 0)[component], $fetch(low, 0)[component]);
}
`;
}
