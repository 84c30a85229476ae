// Boids: each bird steers by its neighbours alone, and flocks appear.
//> threads 192
//> steps 120
//> fill before random -1 1
//> swap before after
//> show after points

struct Boid { position: vec2f, heading: vec2f }

@group(0) @binding(0) var<storage> before: array<Boid>;
@group(0) @binding(1) var<storage, read_write> after: array<Boid>;

const SIGHT = 0.22;
const ELBOW_ROOM = 0.1;
const SPEED = 0.016;

// The sky goes from -1 to 1, and its edges meet.
fn wrap(place: vec2f) -> vec2f { return place - 2 * round(place / 2); }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let me = before[id.x];
  var steer = vec2f();
  for (var i = 0u; i < arrayLength(&before); i++) {
    let gap = wrap(before[i].position - me.position);
    if dot(gap, gap) < SIGHT * SIGHT {
      let crowding = max(1 - length(gap) / ELBOW_ROOM, 0);
      steer += 0.012 * before[i].heading; // Fly the same way,
      steer += 0.09 * gap;                // stay together,
      steer -= 3 * crowding * gap;        // but do not collide.
    }
  }
  let heading = normalize(me.heading + steer);
  after[id.x] = Boid(wrap(me.position + SPEED * heading), heading);
}
