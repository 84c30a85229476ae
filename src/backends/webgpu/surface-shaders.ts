// The shaders that draw place quads of six vertices in pixels, and give a premultiplied colour.

const COMMON = `
struct Style {
  matrix: mat4x4f,
  color: vec4f,
  rectangle: vec4f,
  pictureSize: vec2f,
  radius: f32,
  // 1 where alpha is to be ignored.
  opaque: f32,
  // In words: the stride of the points, and the offsets of the first position and colour. Then whether they have colours.
  source: vec4u,
  count: u32,
  components: u32,
}
@group(0) @binding(0) var<uniform> style: Style;

fn corner(vertex: u32) -> vec2f { return vec2f((vec2(0x32u, 0x2cu) >> vec2(vertex % 6)) & vec2(1u)); }
fn toClip(pixel: vec2f) -> vec4f { return vec4((pixel / style.pictureSize * 2 - 1) * vec2(1, -1), 0, 1); }
fn premultiply(color: vec4f) -> vec4f {
  let alpha = max(saturate(color.a), style.opaque);
  return vec4(saturate(color.rgb) * alpha, alpha);
}`;

export const STYLE_WORDS = 36;
/** The width of the texture that holds projected points. */
export const POINTS_PER_ROW = 1024;
export const POINTS_PER_WORKGROUP = 64;

export function textureShader(kind: string, dimension: '1d' | '2d' | '2d-array' | '3d'): string {
  const size = {
    '1d': 'vec2(textureDimensions(image), 1)',
    '2d': 'textureDimensions(image)',
    '2d-array': 'textureDimensions(image)',
    '3d': 'textureDimensions(image).xy',
  };
  const texel = { '1d': 'texel.x', '2d': 'texel', '2d-array': 'texel, 0', '3d': 'vec3(texel, 0)' };
  return `${COMMON}
@group(0) @binding(1) var image: texture_${dimension.replace('-', '_')}<${kind}>;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return toClip(clamp(style.rectangle.xy + corner(index) * style.rectangle.zw, vec2(0), style.pictureSize));
}
@fragment fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let size = ${size[dimension]};
  let texel = min(vec2u((pixel.xy - style.rectangle.xy) * vec2f(size) / style.rectangle.zw), size - 1);
  return premultiply(vec4f(textureLoad(image, ${texel[dimension]}, 0)) / ${kind === 'f32' ? 1 : 255});
}`;
}

/**
 * Gives each point a texel, with its centre and colour, for the vertex stage to load. Some devices have no storage
 * buffers in that stage, and software renderers run each instance as a draw of its own.
 */
export const PROJECT_SHADER = `${COMMON}
@group(0) @binding(1) var projected: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(2) var<storage> words: array<f32>;

@compute @workgroup_size(${POINTS_PER_WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= style.count { return; }
  let at = id.x * style.source.x + style.source.yz;
  var position = vec4(words[at.x], words[at.x + 1], 0, 1);
  if style.components > 2 { position.z = words[at.x + 2]; }
  if style.components > 3 { position.w = words[at.x + 3]; }
  var color = style.color;
  if style.source.w != 0 { color = vec4(words[at.y], words[at.y + 1], words[at.y + 2], words[at.y + 3]); }
  color = premultiply(color);
  let clip = style.matrix * position;
  let isVisible = clip.z >= 0 && clip.z <= clip.w && clip.w > 0;
  let centre = select(vec2(-2 - style.radius), (0.5 + vec2(0.5, -0.5) * clip.xy / clip.w) * style.pictureSize, isVisible);
  let texel = vec4(bitcast<vec2u>(centre), pack2x16unorm(color.rg), pack2x16unorm(color.ba));
  textureStore(projected, vec2(id.x % ${POINTS_PER_ROW}, id.x / ${POINTS_PER_ROW}), texel);
}`;

export const POINT_SHADER = `${COMMON}
@group(0) @binding(1) var projected: texture_2d<u32>;

struct Point {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) centre: vec2f,
  @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Point {
  let texel = textureLoad(projected, vec2(index / 6 % ${POINTS_PER_ROW}, index / 6 / ${POINTS_PER_ROW}), 0);
  let centre = bitcast<vec2f>(texel.xy);
  let pixel = floor(centre + (corner(index) * 2 - 1) * style.radius) + corner(index);
  return Point(toClip(pixel), centre, vec4(unpack2x16unorm(texel.z), unpack2x16unorm(texel.w)));
}
@fragment fn fragment(point: Point) -> @location(0) vec4f {
  let offset = point.position.xy - point.centre;
  // The pixel that holds the centre is always drawn, so that no point is too small to see.
  if dot(offset, offset) > style.radius * style.radius && any(floor(point.position.xy) != floor(point.centre)) {
    discard;
  }
  return point.color;
}`;
