// Kernels over `data: array<f32>` for the tests of test mode's front ends.

const over = (body) => `@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
${body}
}`;

export const DOUBLE = over('data[id.x] *= 2;');
/** Line 4 reads what another invocation writes. */
export const RACY = over('data[id.x] = data[(id.x + 1) % arrayLength(&data)] + 1;');
export const PAST_THE_END = over('data[id.x] += data[id.x + 1000];');
export const INVALID = over('data[id.x] = missing;');

const STEPS = Array.from({ length: 250 }, (_, step) => step + 2);

/** So long that the profile `large-shaders-wrong` miscompiles it. Its values stay whole numbers, and exact. */
export const LARGE = over(`var x = u32(data[id.x]);
${STEPS.map((step) => `x = (x ^ (x >> 3)) + ${step};`).join('\n')}
data[id.x] = f32(x);`);

export const large = (start) => STEPS.reduce((x, step) => (x ^ (x >>> 3)) + step, start);
