// A sprite is a position and then a colour. Sprites come in layers, one for each recent frame, newest first, and then
// some more for the haze. Each frame the layers move one back and fade, and the first is filled from the bodies.

struct Look {
  // A body at the centre is drawn at the origin, and lengths are multiplied by the scale.
  centre: vec3f,
  scale: f32,
  // The speeds at the two ends of the palette.
  slow: f32,
  fast: f32,
  brightness: f32,
  layers: u32,
  // One body in this many has haze.
  hazeSpacing: u32,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var<storage, read> bodies: array<vec4f>;
@group(0) @binding(2) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(3) var<storage, read> before: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> after: array<vec4f>;

const HAZE_ALPHA = 0.024;

// From blue through violet, rose and orange to white gold.
fn colorOf(speed: f32) -> vec3f {
  let heat = 4.0 * (speed - look.slow) / (look.fast - look.slow);
  var color = mix(vec3f(0.22, 0.48, 1.0), vec3f(0.58, 0.36, 1.0), saturate(heat));
  color = mix(color, vec3f(1.0, 0.33, 0.62), saturate(heat - 1.0));
  color = mix(color, vec3f(1.0, 0.52, 0.26), saturate(heat - 2.0));
  return mix(color, vec3f(1.0, 0.88, 0.62), saturate(heat - 3.0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&bodies);
  let sprite = id.x >> 1u;
  let isColor = (id.x & 1u) == 1u;
  let layer = sprite / count;
  let isHaze = layer >= look.layers;
  let body = select(sprite, (sprite - count * look.layers) * look.hazeSpacing, isHaze);
  var value: vec4f;
  if (layer > 0u && !isHaze) {
    let fade = 0.7 * look.brightness * pow(1.0 - f32(layer) / f32(look.layers), 1.1);
    value = before[id.x - 2u * count];
    value.w = select(value.w, fade, isColor);
  } else if (isColor) {
    value = vec4f(colorOf(length(velocities[body].xyz)), select(look.brightness, HAZE_ALPHA, isHaze));
  } else {
    value = vec4f((bodies[body].xyz - look.centre) * look.scale, 1.0);
  }
  after[id.x] = value;
}
