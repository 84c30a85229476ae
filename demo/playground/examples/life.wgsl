// Conway's Game of Life, on a grid that wraps around.
// Edit anything: it runs again on all four backends.
//> threads 72 48
//> steps 90
//> fill before random 0 3   // a third of the cells are 1: alive
//> swap before after

@group(0) @binding(0) var<storage> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;
@group(0) @binding(2) var image: texture_storage_2d<rgba8unorm, write>;

// A living cell is 1. A dead one counts on from 2, so that it can fade.
fn isAlive(cell: vec2u) -> bool {
  let size = textureDimensions(image);
  return before[cell.y % size.y * size.x + cell.x % size.x] == 1;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(image);
  var crowd = 0; // of the nine cells, with this one
  for (var i = 0u; i < 9; i++) {
    crowd += i32(isAlive(id.xy + size + vec2(i % 3, i / 3) - 1));
  }
  let lives = crowd == 3 || (crowd == 4 && isAlive(id.xy));

  let here = id.y * size.x + id.x;
  let age = select(max(before[here], 1) + 1, 1, lives);
  after[here] = age;

  // Red fades fastest and blue slowest, so embers cool to violet.
  let ember = vec3(0.85, 0.25, 0.7) * pow(vec3(0.8, 0.8, 0.93), vec3(f32(age)));
  textureStore(image, id.xy, vec4(select(ember, vec3(1, 0.85, 0.55), lives), 1));
}
