// A kernel with known answers. It runs twice, in two submissions, since some drivers are right only the first time.
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_STORAGE, TEXTURE_COPY_SRC, TEXTURE_STORAGE } from './flags.js';
import type { Queue } from './queue.js';

/** The faults and limits that can be worked around. */
export interface Quirks {
  /** The driver silently ends an invocation's loops after some count of iterations. */
  readonly capsLoops: boolean;
  readonly isCompatibilityMode: boolean;
  /** Mesa's software OpenGL ES, which gives no name. Its own faults depend too much on the shader for a test to show. */
  readonly isLlvmpipe: boolean;
}

/** Mesa's software renderers stop after 65,535. */
const LONG_LOOP = 70_000;
/** For each way of encoding a channel: a format, what is stored, and the texel's first word when `n` is 0 and 1. */
const TEXELS = [
  ['rgba8unorm', 'vec4f(0.2, f32(n), 1, 0)', 0xff0033, 0xffff33],
  ['rgba16float', 'vec4f(1.5, f32(n), 0, 0)', 0x3e00, 0x3c003e00],
  ['rgba32float', 'vec4f(x)', 0x3f800001, 0x3f800002],
  ['r32uint', 'vec4u(~n)', 0xffffffff, 0xfffffffe],
] as const;
/** What the first words of `data` show, and their right values likewise. */
const ANSWERS = [
  ['float precision', 0x40000001, 0x40000002],
  ['integer precision', 0xfffffffd, 0xfffffffa],
  ['workgroup atomics', 120, 136],
] as const;
/** In bytes: the size of `data`, and the distance between the texels that are read back after it. */
const STRIDE = 32;

// `n` comes from memory, so that no compiler can work the answers out.
const CODE = `${TEXELS.map(([format], i) => `@group(0) @binding(${i + 1}) var t${i}: texture_storage_2d<${format}, write>;`).join('')}
@group(0) @binding(0) var<storage, read_write> data: array<u32, 8>;
var<workgroup> sum: atomic<u32>;
@compute @workgroup_size(16) fn main(@builtin(local_invocation_index) i: u32) {
let n = data[7];
atomicAdd(&sum, i + n);
workgroupBarrier();
if i > 0 { return; }
let x = bitcast<f32>(0x3f800001 + n);
data[0] = bitcast<u32>(x + bitcast<f32>(0x3f800001 + n * n));
data[1] = ~n * 3;
data[2] = atomicLoad(&sum);
${TEXELS.map(([, value], i) => `textureStore(t${i}, vec2(0), ${value});`).join('')}
var v = n;
while v < ${LONG_LOOP} { v += 1 + (v >> 20); }
data[3] = v;
}`;

/** Rejects if the device gives a wrong answer that cannot be worked around. */
export async function proveDevice(queue: Queue): Promise<Quirks> {
  const { device } = queue;
  const textureOf = (format: GPUTextureFormat): GPUTexture =>
    device.createTexture({ size: [1, 1], format, usage: TEXTURE_STORAGE | TEXTURE_COPY_SRC });
  // Older browsers have no name for compatibility mode, or for its absence. Only it refuses this format.
  const refusal = queue.capture(() => textureOf('rg32uint').destroy());
  const compute = { module: device.createShaderModule({ code: CODE }), entryPoint: 'main' };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  let capsLoops = false;

  queue.open();
  const buffer = device.createBuffer({ size: STRIDE, usage: BUFFER_STORAGE | BUFFER_COPY_SRC | BUFFER_COPY_DST });
  const textures = TEXELS.map(([format]) => textureOf(format));
  const resources = [{ buffer }, ...textures.map((texture) => texture.createView())];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  for (const n of [0, 1]) {
    device.queue.writeBuffer(buffer, 0, new Uint32Array(STRIDE / 4).fill(n));
    const pass = queue.computePass(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
    const reading = queue.read(STRIDE * (TEXELS.length + 1), (commands, target) => {
      commands.copyBufferToBuffer(buffer, 0, target, 0, STRIDE);
      textures.forEach((texture, i) =>
        commands.copyTextureToBuffer({ texture }, { buffer: target, offset: STRIDE * (i + 1) }, [1, 1]),
      );
    });
    const [bytes] = await Promise.all([reading, queue.finish()]);
    const words = new Uint32Array(bytes.buffer);
    const wrong =
      ANSWERS.find((answer, i) => words[i] !== answer[1 + n]) ??
      TEXELS.find((texel, i) => words[(STRIDE / 4) * (i + 1)] !== texel[2 + n]);
    if (wrong) throw new Error(`it failed the ${n ? 'second' : 'first'} run of the self-test, at ${wrong[0]}`);
    capsLoops ||= words[3] !== LONG_LOOP;
  }
  for (const resource of [buffer, ...textures]) resource.destroy();
  const isCompatibilityMode = !!(await refusal);
  return { capsLoops, isCompatibilityMode, isLlvmpipe: capsLoops && isCompatibilityMode };
}
