import { expect } from 'chai';
import { random, uints } from '../../cases/data.mjs';
import { forEachMode, useEngine } from '../../support/backends.mjs';
import { requestBareDevice } from '../../support/generator/bare-webgpu.mjs';

const COUNT = 256;
const LINEAR = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' };
const SAMPLERS = [
  {},
  LINEAR,
  { ...LINEAR, addressModeU: 'repeat', addressModeV: 'mirror-repeat', addressModeW: 'repeat' },
  { addressModeU: 'mirror-repeat', addressModeV: 'repeat', addressModeW: 'mirror-repeat', mipmapFilter: 'linear' },
  { magFilter: 'linear', addressModeU: 'repeat' },
  { minFilter: 'linear', addressModeV: 'repeat', lodMinClamp: 0.25, lodMaxClamp: 1.25 },
];
const FLAT = { type: 'texture_2d<f32>', dimension: '2d', size: [16, 8, 1], format: 'rgba8unorm' };
const LAYERED = { ...FLAT, type: 'texture_2d_array<f32>', size: [8, 8, 3] };
const SOLID = { ...FLAT, type: 'texture_3d<f32>', dimension: '3d', size: [8, 4, 4] };
const LAYER = 'i32(floor(p.z * 2))';
/** `p` is a position in xyz and a level in w. Between two levels, SwiftShader adds an offset twice. */
const CALLS = [
  { ...FLAT, call: 'textureSampleLevel(image, reader, p.xy, p.w)' },
  { ...FLAT, call: 'textureSampleLevel(image, reader, p.xy, round(p.w), vec2i(-3, 2))', format: 'rgba16float' },
  { ...FLAT, call: 'textureSampleLevel(image, reader, p.xy, 0)', size: [12, 6, 1], format: 'rgba8snorm' },
  { ...LAYERED, call: `textureSampleLevel(image, reader, p.xy, ${LAYER}, p.w)` },
  { ...SOLID, call: 'textureSampleLevel(image, reader, p.xyz, p.w)' },
  { ...SOLID, call: 'textureSampleLevel(image, reader, p.xyz, round(p.w), vec3i(1, -2, 3))' },
  { ...FLAT, call: 'textureGather(1, image, reader, p.xy)' },
  { ...LAYERED, call: `textureGather(3, image, reader, p.xy, ${LAYER}, vec2i(2, -1))` },
  { ...FLAT, call: 'vec4f(textureGather(2, image, reader, p.xy))', type: 'texture_2d<u32>', format: 'rgba8uint' },
];
const MIP_LEVELS = 3;
/** Two steps of an 8-bit channel, for devices that filter at the texture's own precision. */
const TOLERANCE = 2 / 255;

/** Odd multiples of 1/128 are on no edge between texels, and odd eighths on none between levels. */
function positions() {
  const next = random(1);
  const odd = (low, high, parts) => low + (2 * Math.floor((next() * (high - low) * parts) / 2) + 1) / parts;
  return Float32Array.from({ length: COUNT * 4 }, (_, i) => (i % 4 < 3 ? odd(-1.5, 2.5, 128) : odd(-1, 3, 8)));
}

function levelsOf({ size, dimension, format }) {
  return Array.from({ length: MIP_LEVELS }, (_, level) => {
    const extent = size.map((length, axis) => (axis < 2 || dimension === '3d' ? Math.max(1, length >> level) : length));
    const channels = extent[0] * extent[1] * extent[2] * 4;
    // These halves are between 1/16 and 1.
    const halves = Uint16Array.from(uints(channels, level + 1, 0x1000), (bits) => 0x2c00 + bits);
    return { extent, data: format === 'rgba16float' ? halves : Uint8Array.from(uints(channels, level + 1, 256)) };
  });
}

const sourceOf = ({ type, call }) => `
  @group(0) @binding(0) var image: ${type};
  @group(0) @binding(1) var reader: sampler;
  @group(0) @binding(2) var<storage, read_write> values: array<vec4f>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    let p = values[id.x];
    values[id.x] = ${call};
  }`;

/** Integer textures cannot be filtered. */
const samplersFor = ({ format }) => (format.endsWith('uint') ? [{}, { addressModeU: 'repeat' }] : SAMPLERS);

async function sampleBare(device, test) {
  const { size, dimension, format } = test;
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size, dimension, format, usage, mipLevelCount: MIP_LEVELS });
  levelsOf(test).forEach(({ extent, data }, mipLevel) => {
    const layout = { bytesPerRow: data.byteLength / extent[1] / extent[2], rowsPerImage: extent[1] };
    device.queue.writeTexture({ texture, mipLevel }, data, layout, extent);
  });
  const visibility = GPUShaderStage.COMPUTE;
  const integer = format.endsWith('uint');
  const viewDimension = test.type === LAYERED.type ? '2d-array' : dimension;
  const layout = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility, texture: { sampleType: integer ? 'uint' : 'float', viewDimension } },
      { binding: 1, visibility, sampler: { type: integer ? 'non-filtering' : 'filtering' } },
      { binding: 2, visibility, buffer: { type: 'storage' } },
    ],
  });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code: sourceOf(test) }) },
  });
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const results = samplersFor(test).map(async (sampler) => {
    const [buffer, copy] = [STORAGE | COPY_SRC, MAP_READ].map((uses) =>
      device.createBuffer({ size: COUNT * 16, usage: uses | COPY_DST }),
    );
    device.queue.writeBuffer(buffer, 0, positions());
    const entries = [texture.createView(), device.createSampler(sampler), { buffer }].map((resource, binding) => ({
      binding,
      resource,
    }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(COUNT / 64);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, COUNT * 16);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    return new Float32Array(copy.getMappedRange());
  });
  return Promise.all(results);
}

async function sampleOnEngine(engine, test) {
  const {
    size: [width, height, depthOrArrayLayers],
    dimension,
    format,
  } = test;
  const image = engine.texture({ width, height, depthOrArrayLayers, dimension, format, mipLevelCount: MIP_LEVELS });
  levelsOf(test).forEach(({ data }, mipLevel) => image.write(data, { mipLevel }));
  const kernel = await engine.kernel(sourceOf(test));
  const results = samplersFor(test).map((sampler) => {
    const values = engine.buffer(positions());
    kernel.dispatch({ image, reader: engine.sampler(sampler), values }, { threads: COUNT });
    return values.read();
  });
  return Promise.all(results);
}

describe('sampling', () => {
  const answers = new Map();
  let device;
  before(async () => (device = await requestBareDevice()));
  after(() => device?.destroy());

  forEachMode((backend) => {
    // In test mode, so that a false alarm fails too.
    const context = useEngine({ backend, verify: backend !== 'cpu' });

    for (const test of CALLS) {
      it(`agrees with the browser's WebGPU on ${test.call} of ${test.format}`, async () => {
        if (!answers.has(test)) answers.set(test, await sampleBare(device, test));
        (await sampleOnEngine(context.engine, test)).forEach((actual, s) => {
          const expected = answers.get(test)[s];
          const at = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= TOLERANCE));
          const where = `${JSON.stringify(samplersFor(test)[s])} at (${positions().subarray(at & ~3, (at & ~3) + 4)})`;
          expect(at, `${where} gives ${actual[at]}, expected ${expected[at]}`).to.equal(-1);
        });
      });
    }
  });
});
