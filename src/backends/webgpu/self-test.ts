// A kernel with known answers. It runs twice, in two submissions, since some drivers are right only the first time.
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_STORAGE, TEXTURE_COPY_SRC, TEXTURE_STORAGE } from './flags.js';
import type { Queue } from './queue.js';

/** Mesa's software renderers stop an invocation after 65,535. */
const LONG_LOOP = 70_000;
/** For each way of encoding a channel: a format, what is stored, and the texel's first word when `n` is 0 and 1. */
const TEXELS = [
  ['rgba8unorm', 'vec4f(0.2, f32(n), 1, 0)', 0xff0033, 0xffff33],
  ['rgba16float', 'vec4f(1.5, f32(n), 0, 0)', 0x3e00, 0x3c003e00],
  ['rgba32float', 'vec4f(x)', 0x3f800001, 0x3f800002],
  ['r32uint', 'vec4u(~n)', 0xffffffff, 0xfffffffe],
] as const;
/** What each word of the result shows, and its right values likewise. */
const ANSWERS = [
  ['float precision', 0x40000001, 0x40000002],
  ['integer precision', 0xfffffffd, 0xfffffffa],
  ['workgroup atomics', 6, 10],
] as const;
const BYTES = 4 * (ANSWERS.length + 2);
/** WebGPU wants a texel's place in a buffer to be a multiple of its size. */
const TEXEL_STRIDE = 32;

// The inputs come from memory, so that no compiler can work the answers out.
const CODE = `${TEXELS.map(([format], i) => `@group(0) @binding(${i + 1}) var t${i}: texture_storage_2d<${format}, write>;`).join('')}
@group(0) @binding(0) var<storage, read_write> data: array<u32, 5>;
var<workgroup> sum: atomic<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
let n = data[4];
atomicAdd(&sum, i + n);
workgroupBarrier();
if i > 0 { return; }
let x = bitcast<f32>(0x3f800001 + n);
data[0] = bitcast<u32>(x + bitcast<f32>(0x3f800001 + n * n));
data[1] = ~n * 3;
data[2] = atomicLoad(&sum);
${TEXELS.map(([, value], i) => `textureStore(t${i}, vec2(0), ${value});`).join('')}
var k = n;
while k < ${LONG_LOOP} { k += 1 + (k >> 20); }
data[3] = k;
}`;

/** Rejects if the device gives a wrong answer. Says whether it cuts long loops short, which can be worked around. */
export async function proveDevice(queue: Queue): Promise<boolean> {
  const { device } = queue;
  const compute = { module: device.createShaderModule({ code: CODE }), entryPoint: 'main' };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  queue.open();
  const buffer = device.createBuffer({ size: BYTES, usage: BUFFER_STORAGE | BUFFER_COPY_SRC | BUFFER_COPY_DST });
  const usage = TEXTURE_STORAGE | TEXTURE_COPY_SRC;
  const textures = TEXELS.map(([format]) => device.createTexture({ size: [1, 1], format, usage }));
  const resources = [{ buffer }, ...textures.map((texture) => texture.createView())];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  let capsLoops = false;
  for (const n of [0, 1]) {
    device.queue.writeBuffer(buffer, 0, Uint32Array.of(0, 0, 0, 0, n));
    const pass = queue.computePass(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
    const bytes = await queue.read(TEXEL_STRIDE * (TEXELS.length + 1), (commands, target) => {
      commands.copyBufferToBuffer(buffer, 0, target, 0, BYTES);
      textures.forEach((texture, i) =>
        commands.copyTextureToBuffer({ texture }, { buffer: target, offset: TEXEL_STRIDE * (i + 1) }, [1, 1]),
      );
    });
    const words = new Uint32Array(bytes.buffer);
    const wrong =
      ANSWERS.find((answer, i) => words[i] !== answer[1 + n]) ??
      TEXELS.find((texel, i) => words[(TEXEL_STRIDE / 4) * (i + 1)] !== texel[2 + n]);
    if (wrong) throw new Error(`it failed the ${n ? 'second' : 'first'} run of the self-test, at ${wrong[0]}`);
    capsLoops ||= words[ANSWERS.length] !== LONG_LOOP;
  }
  for (const resource of [buffer, ...textures]) resource.destroy();
  return capsLoops;
}
