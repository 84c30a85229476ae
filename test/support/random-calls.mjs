// A seeded sequence of API calls on integers, beside the same arithmetic in plain JavaScript.
import { expect } from 'chai';
import { random } from '../cases/data.mjs';
import { sleep } from './engine.mjs';
import { runtimeOf } from './mock-gpu.mjs';

const LENGTH = 16;
const SIDE = 4;

const mix = (factor) => `
  @group(0) @binding(0) var<uniform> salt: u32;
  @group(0) @binding(1) var<storage> other: array<u32>;
  @group(0) @binding(2) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(4) fn mix${factor}(@builtin(global_invocation_id) id: vec3u) {
    data[id.x] = data[id.x] * ${factor}u + other[${LENGTH - 1}u - id.x] + salt;
  }`;
const STORE = `
  @group(0) @binding(0) var<storage> data: array<u32>;
  @group(0) @binding(1) var image: texture_storage_2d<r32uint, write>;
  @compute @workgroup_size(1) fn store(@builtin(global_invocation_id) id: vec3u) {
    textureStore(image, id.xy, vec4u(data[id.y * ${SIDE} + id.x]));
  }`;
const LOAD = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @group(0) @binding(1) var image: texture_2d<u32>;
  @compute @workgroup_size(4) fn load(@builtin(global_invocation_id) id: vec3u) {
    data[id.x] ^= textureLoad(image, vec2u(id.x % ${SIDE}, id.x / ${SIDE}), 0).x;
  }`;

/** Makes `count` calls, with `disturb(roll)` before each, and checks every read. `roll()` is from 0 to 1. */
export async function makeRandomCalls(engine, seed, count, disturb) {
  const [next, roll] = [random(seed), random(seed + 1e6)];
  const below = (limit) => Math.floor(next() * limit);
  const words = (length) => Uint32Array.from({ length }, () => below(2 ** 32));
  const pending = [];
  const check = (promise, model) => {
    const expected = model && [...model];
    const outcome = promise.then((result) => model && expect([...result], `seed ${seed}`).to.eql(expected));
    outcome.catch(() => undefined);
    pending.push(outcome);
  };
  const newBuffer = () => {
    const model = below(3) ? words(LENGTH) : undefined;
    return { buffer: engine.buffer(model ?? 4 * LENGTH), model: model ?? new Uint32Array(LENGTH) };
  };
  const { journal } = runtimeOf(engine).queue;
  const buffers = [newBuffer(), newBuffer(), newBuffer()];
  const image = engine.texture({ width: SIDE, height: SIDE, format: 'r32uint' });
  const texels = new Uint32Array(LENGTH);
  const read = ({ buffer, model }) => check(buffer.read({ as: Uint32Array }), model);

  const calls = [
    async (a, b) => {
      const [factor, salt, threads] = [3 + 2 * below(2), below(1000), 1 + below(LENGTH)];
      (await engine.kernel(mix(factor))).dispatch({ salt, other: b.buffer, data: a.buffer }, { threads });
      for (let i = 0; i < threads; i++) a.model[i] = Math.imul(a.model[i], factor) + b.model[LENGTH - 1 - i] + salt;
    },
    async (a) => {
      (await engine.kernel(STORE)).dispatch({ data: a.buffer, image }, { threads: [SIDE, SIDE - 1] });
      texels.set(a.model.subarray(0, LENGTH - SIDE));
    },
    async (a) => {
      (await engine.kernel(LOAD)).dispatch({ data: a.buffer, image }, { threads: LENGTH });
      texels.forEach((texel, i) => (a.model[i] ^= texel));
    },
    (a) => {
      const data = words(1 + below(LENGTH));
      const at = below(LENGTH - data.length + 1);
      a.buffer.write(data, 4 * at);
      a.model.set(data, at);
      data.fill(0);
    },
    (a) => {
      const at = below(LENGTH - 1);
      a.buffer.clear(4 * at, 8);
      a.model.fill(0, at, at + 2);
    },
    (a, b) => {
      const [from, to] = [below(8), below(8)];
      a.buffer.copyFrom(b.buffer, { sourceOffset: 4 * from, byteOffset: 4 * to, byteLength: 32 });
      a.model.set(b.model.subarray(from, from + 8), to);
    },
    () => {
      const [x, y, data] = [below(SIDE - 1), below(SIDE - 1), words(4)];
      image.write(data, { x, y, width: 2, height: 2 });
      data.forEach((word, i) => (texels[(y + (i >> 1)) * SIDE + x + (i & 1)] = word));
    },
    (a) => {
      read(a);
      a.buffer.destroy();
      Object.assign(a, newBuffer());
    },
    read,
    () => check(image.read(), texels),
    () => check(engine.finish()),
    () => journal.checkpoint(),
    () => (below(2) ? sleep() : Promise.all(pending)),
  ];
  for (let step = 0; step < count; step++) {
    disturb(roll);
    const first = below(3);
    // Dispatches are the commonest call.
    const call = calls[Math.max(0, below(calls.length + 4) - 4)];
    const waiting = call(buffers[first], buffers[(first + 1 + below(2)) % 3]);
    if (waiting) await waiting;
  }
  buffers.forEach(read);
  check(image.read(), texels);
  check(engine.finish());
  await Promise.all(pending);
}
