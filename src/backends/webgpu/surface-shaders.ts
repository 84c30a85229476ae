// Both shaders draw a quad as a strip of four vertices, place it in pixels, and give a premultiplied colour.

const COMMON = `
struct Style {
  matrix: mat4x4f,
  color: vec4f,
  rectangle: vec4f,
  pictureSize: vec2f,
  radius: f32,
  // 1 where alpha is to be ignored.
  opaque: f32,
}
@group(0) @binding(0) var<uniform> style: Style;

fn corner(vertex: u32) -> vec2f { return vec2f(vec2(vertex & 1, vertex >> 1)); }
fn toClip(pixel: vec2f) -> vec4f { return vec4((pixel / style.pictureSize * 2 - 1) * vec2(1, -1), 0, 1); }
fn premultiply(color: vec4f) -> vec4f {
  let alpha = max(saturate(color.a), style.opaque);
  return vec4(saturate(color.rgb) * alpha, alpha);
}`;

export const STYLE_FLOATS = 28;

export function textureShader(kind: string, dimension: '1d' | '2d' | '3d'): string {
  const size = {
    '1d': 'vec2(textureDimensions(image), 1)',
    '2d': 'textureDimensions(image)',
    '3d': 'textureDimensions(image).xy',
  };
  const texel = { '1d': 'texel.x', '2d': 'texel', '3d': 'vec3(texel, 0)' };
  return `${COMMON}
@group(0) @binding(1) var image: texture_${dimension}<${kind}>;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return toClip(clamp(style.rectangle.xy + corner(index) * style.rectangle.zw, vec2(0), style.pictureSize));
}
@fragment fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let size = ${size[dimension]};
  let texel = min(vec2u((pixel.xy - style.rectangle.xy) * vec2f(size) / style.rectangle.zw), size - 1);
  return premultiply(vec4f(textureLoad(image, ${texel[dimension]}, 0)) / ${kind === 'f32' ? 1 : 255});
}`;
}

/** Points come in as instance attributes, since some devices have no storage buffers in the vertex stage. */
export function pointShader(hasColors: boolean): string {
  return `${COMMON}
struct Point {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) centre: vec2f,
  @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex fn vertex(
  @builtin(vertex_index) index: u32,
  @location(0) position: vec4f,
  ${hasColors ? '@location(1) color: vec4f,' : ''}
) -> Point {
  let clip = style.matrix * position;
  if !(clip.z >= 0 && clip.z <= clip.w && clip.w > 0) { return Point(vec4(2, 2, 0, 1), vec2(0), vec4(0)); }
  let centre = (0.5 + vec2(0.5, -0.5) * clip.xy / clip.w) * style.pictureSize;
  let pixel = floor(centre + (corner(index) * 2 - 1) * style.radius) + corner(index);
  return Point(toClip(pixel), centre, premultiply(${hasColors ? 'color' : 'style.color'}));
}
@fragment fn fragment(point: Point) -> @location(0) vec4f {
  let offset = point.position.xy - point.centre;
  // The pixel that holds the centre is always drawn, so that no point is too small to see.
  if dot(offset, offset) > style.radius * style.radius && any(floor(point.position.xy) != floor(point.centre)) {
    discard;
  }
  return point.color;
}`;
}
