// Particles in a swirling wind, which bounce off a few shapes. It is 200 lines of ordinary code, to time compiling.

struct Params {
  gravity: vec3f,
  dt: f32,
  drag: f32,
  swirl: f32,
  bounce: f32,
  substeps: u32,
}

struct Particle {
  position: vec3f,
  age: f32,
  velocity: vec3f,
  mass: f32,
  colour: vec4f,
}

struct Contact {
  distance: f32,
  normal: vec3f,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

override seed: u32;

const TAU = 6.2831853;
const LIFETIME = 8.0;
const ATTRACTORS = array(vec4f(1, 2, 0, 0.5), vec4f(-1, 1, 1, 0.3), vec4f(0, 3, -1, 0.2));

var<private> state: u32;

fn hash(value: u32) -> u32 {
  var x = value;
  x = (x ^ (x >> 16)) * 0x45d9f3bu;
  x = (x ^ (x >> 16)) * 0x45d9f3bu;
  return x ^ (x >> 16);
}

fn random() -> f32 {
  state = hash(state + 1);
  return f32(state >> 8) / 16777216.0;
}

fn randomDirection() -> vec3f {
  let height = 2 * random() - 1;
  let angle = TAU * (random() - 0.5);
  let radius = sqrt(1 - height * height);
  return vec3f(radius * cos(angle), height, radius * sin(angle));
}

fn lattice(cell: vec2i) -> f32 {
  let key = bitcast<vec2u>(cell);
  return f32(hash(key.x + hash(key.y)) >> 8) / 8388608.0 - 1;
}

fn noise(point: vec2f) -> f32 {
  let cell = vec2i(floor(point));
  let weight = smoothstep(vec2f(0), vec2f(1), fract(point));
  let low = mix(lattice(cell), lattice(cell + vec2i(1, 0)), weight.x);
  let high = mix(lattice(cell + vec2i(0, 1)), lattice(cell + vec2i(1, 1)), weight.x);
  return mix(low, high, weight.y);
}

fn turbulence(start: vec2f) -> f32 {
  let turn = mat2x2f(1.6, 1.2, -1.2, 1.6);
  var point = start;
  var amplitude = 0.5;
  var sum = 0.0;
  for (var octave = 0; octave < 3; octave++) {
    sum += amplitude * noise(point);
    point = turn * point;
    amplitude *= 0.5;
  }
  return sum;
}

fn wind(position: vec3f) -> vec3f {
  let angle = 2 * turbulence(position.xz);
  let gust = vec3f(cos(angle), 0.2, sin(angle));
  let around = cross(vec3f(0, 1, 0), position);
  return gust + params.swirl * around * exp(-0.1 * dot(position, position));
}

fn attraction(position: vec3f) -> vec3f {
  var sum = vec3f();
  for (var i = 0u; i < 3; i++) {
    let attractor = ATTRACTORS[i];
    let offset = attractor.xyz - position;
    let inverse = inverseSqrt(dot(offset, offset) + 0.05);
    sum += offset * (attractor.w * inverse * inverse * inverse);
  }
  return sum;
}

fn sphere(position: vec3f, centre: vec3f, radius: f32) -> Contact {
  let offset = position - centre;
  return Contact(length(offset) - radius, normalize(offset));
}

fn capsule(position: vec3f, start: vec3f, end: vec3f, radius: f32) -> Contact {
  let axis = end - start;
  let along = saturate(dot(position - start, axis) / dot(axis, axis));
  return sphere(position, start + along * axis, radius);
}

fn ring(position: vec3f, major: f32, minor: f32) -> Contact {
  let nearest = major * normalize(position.xz);
  return sphere(position, vec3f(nearest.x, 0.5, nearest.y), minor);
}

fn nearer(a: Contact, b: Contact) -> Contact {
  if (a.distance < b.distance) {
    return a;
  }
  return b;
}

fn scene(position: vec3f) -> Contact {
  var contact = Contact(position.y, vec3f(0, 1, 0));
  contact = nearer(contact, sphere(position, vec3f(0, 1, 0), 0.5));
  contact = nearer(contact, capsule(position, vec3f(-2, 1, 1), vec3f(2, 2, 1), 0.2));
  return nearer(contact, ring(position, 1.5, 0.25));
}

fn collide(particle: ptr<function, Particle>) {
  let contact = scene((*particle).position);
  if (contact.distance >= 0) {
    return;
  }
  (*particle).position -= contact.distance * contact.normal;
  if (dot((*particle).velocity, contact.normal) < 0) {
    (*particle).velocity = params.bounce * reflect((*particle).velocity, contact.normal);
  }
}

fn spawn(index: u32) -> Particle {
  var particle: Particle;
  let direction = randomDirection();
  switch (index % 3) {
    case 0: {
      particle.position = vec3f(0, 4, 0) + 0.2 * direction;
      particle.velocity = direction;
    }
    case 1: {
      particle.position = vec3f(3, 3, 0);
      particle.velocity = vec3f(-2, 1, 0) + 0.3 * direction;
    }
    default: {
      particle.position = vec3f(direction.x, 5, direction.z);
    }
  }
  particle.mass = mix(0.5, 2.0, random());
  return particle;
}

fn hue(turns: f32) -> vec3f {
  let ramps = abs(fract(turns + vec3f(0, 2, 1) / 3) * 6 - 3);
  return clamp(ramps - 1, vec3f(0), vec3f(1));
}

fn shade(particle: Particle) -> vec4f {
  let speed = length(particle.velocity);
  let glow = 1 - exp2(-speed);
  let colour = mix(vec3f(0.1), hue(0.6 - 0.1 * speed), glow);
  let fade = 1 - smoothstep(0.7 * LIFETIME, LIFETIME, particle.age);
  return vec4f(pow(colour, vec3f(1 / 2.2)), fade);
}

fn advance(particle: ptr<function, Particle>, dt: f32) {
  let position = (*particle).position;
  let slip = wind(position) - (*particle).velocity;
  let resistance = params.drag * length(slip) * slip / (*particle).mass;
  (*particle).velocity += dt * (params.gravity + attraction(position) + resistance);
  (*particle).position += dt * (*particle).velocity;
  (*particle).age += dt;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = id.x;
  if (index >= arrayLength(&particles)) {
    return;
  }
  state = hash(index ^ seed);
  var particle = particles[index];
  if (particle.mass == 0 || particle.age > LIFETIME) {
    particle = spawn(index);
  }
  let dt = params.dt / f32(params.substeps);
  for (var substep = 0u; substep < params.substeps; substep++) {
    advance(&particle, dt);
    collide(&particle);
  }
  particle.colour = shade(particle);
  particles[index] = particle;
}
