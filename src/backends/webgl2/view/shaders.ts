// Shaders that draw on a picture, whose row 0 is the top. They give premultiplied colours.
import { formatInfo, type StorageFormat } from '../../../ir/texture-formats.js';
import { listReader } from '../device/words.js';
import { HEADER } from '../glsl/header.js';
import { helpersFor } from '../glsl/math.js';
import { textures } from '../parts.js';

/** `leastAlpha` is 1 where alpha is to be ignored. */
const PREMULTIPLY = `uniform float leastAlpha;
vec4 premultiply(vec4 color) {
  vec4 clamped = clamp(color, vec4(0, 0, 0, leastAlpha), vec4(1));
  return vec4(clamped.rgb * clamped.a, clamped.a);
}`;

export function textureShader(format: StorageFormat): string {
  const reader = textures.code.textureReader('image', format, '2d');
  return `${HEADER}${helpersFor(reader)}${reader}${PREMULTIPLY}
uniform vec4 rectangle;
out vec4 result;
void main() {
  ivec2 size = image_extent(0).xy;
  ivec2 texel = clamp(ivec2((gl_FragCoord.xy - rectangle.xy) * vec2(size) / rectangle.zw), ivec2(0), size - 1);
  result = premultiply(vec4(image_fetch(ivec3(texel, 0), 0))${formatInfo(format).kind === 'f32' ? '' : ' / 255.0'});
}`;
}

/**
 * Offsets are in words, and a negative `colorOffset` picks `constantColor`. A point too large for the device to draw as
 * one is a triangle around its circle.
 */
export function pointVertexShader(floats: boolean, asTriangles: boolean): string {
  // A point whose centre is off the picture would be clipped whole. Moved just inside, it still covers what shows.
  const pixel = asTriangles
    ? 'centre + (vec2(gl_VertexID % 3 & 1, gl_VertexID % 3 >> 1) * 4.0 - 1.0) * (radius + 1.0)'
    : 'clamp(centre, vec2(0.5), pictureSize - 0.5)';
  return `${HEADER}${listReader('elements', floats)}${PREMULTIPLY}
uniform int stride;
uniform int offset;
uniform int components;
uniform int colorOffset;
uniform vec4 constantColor;
uniform vec4 columns[4];
uniform vec2 pictureSize;
uniform float radius;
flat out vec3 circle;
flat out vec4 color;
vec4 floatsAt(int word, int count) {
  int skip = word & 3;
  uvec4 low = elements(word >> 2);
  uvec4 high = skip + count > 4 ? elements((word >> 2) + 1) : low;
  return uintBitsToFloat(skip == 0 ? low : skip == 1 ? uvec4(low.yzw, high.x)
    : skip == 2 ? uvec4(low.zw, high.xy) : uvec4(low.w, high.xyz));
}
void main() {
  int start = gl_VertexID${asTriangles ? ' / 3' : ''} * stride;
  vec4 given = floatsAt(start + offset, components);
  mat4 matrix = mat4(columns[0], columns[1], columns[2], columns[3]);
  vec4 clip = matrix * vec4(given.xy, components > 2 ? given.z : 0.0, components > 3 ? given.w : 1.0);
  vec2 centre = (0.5 + vec2(0.5, -0.5) * clip.xy / clip.w) * pictureSize;
  bool near = all(lessThan(abs(centre - 0.5 * pictureSize), 0.5 * pictureSize + radius + 1.0));
  bool shown = near && clip.z >= 0.0 && clip.z <= clip.w && clip.w > 0.0;
  vec2 pixel = ${pixel};
  circle = vec3(centre, radius * radius);
  color = premultiply(colorOffset < 0 ? constantColor : floatsAt(start + colorOffset, 4));
  gl_Position = shown ? vec4(pixel / pictureSize * 2.0 - 1.0, 0, 1) : vec4(4, 4, 4, 1);
  gl_PointSize = ceil(2.0 * radius) + 1.0;
}`;
}

/** The pixel that holds the centre is always drawn, so that no point is too small to see. */
export const POINT_FRAGMENT_SHADER = `${HEADER}flat in vec3 circle;
flat in vec4 color;
out vec4 result;
void main() {
  vec2 away = gl_FragCoord.xy - circle.xy;
  if (dot(away, away) > circle.z && floor(gl_FragCoord.xy) != floor(circle.xy)) discard;
  result = color;
}`;
