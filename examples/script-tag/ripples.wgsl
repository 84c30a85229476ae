fn pixel(position: vec2f) -> vec4f {
  let reach = distance(position, pointer) / size.y;
  let wave = 0.5 + 0.5 * sin(40 * reach - 4 * time);
  return vec4f(wave * exp(-2 * reach) * vec3f(0.3 + pressed, 0.7, 1), 1);
}
