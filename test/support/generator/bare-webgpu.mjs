// Runs a generated program on the browser's own WebGPU, which says what its answer is.
import { outputsOf } from './index.mjs';

const BUFFER_TYPES = { uniform: 'uniform', read: 'read-only-storage', read_write: 'storage' };

export async function requestBareDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser has no WebGPU to compare with.');
  return adapter.requestDevice();
}

/** Gives the words of each output. */
export async function runBare(device, program) {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  // Chromium does not zero a variable again on each turn of a loop unless it has an initialiser.
  const module = device.createShaderModule({ code: program.wgsl.replace(/\bvar (\w+): (\w+);/g, 'var $1 = $2();') });
  const fault = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (fault) throw new Error(`The generator made invalid WGSL: line ${fault.lineNum}: ${fault.message}`);
  device.pushErrorScope('validation');
  const layout = device.createBindGroupLayout({
    entries: program.buffers.map(({ binding, access }) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: BUFFER_TYPES[access] },
    })),
  });
  const buffers = program.buffers.map(({ data }) => {
    const buffer = device.createBuffer({ size: data.byteLength, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(
    device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module },
    }),
  );
  pass.setBindGroup(
    0,
    device.createBindGroup({ layout, entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })) }),
  );
  pass.dispatchWorkgroups(...program.workgroups);
  pass.end();
  const copies = outputsOf(program).map(({ binding, data }) => {
    const copy = device.createBuffer({ size: data.byteLength, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(buffers[binding], 0, copy, 0, data.byteLength);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(`WebGPU refused the program: ${error.message}`);
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  const outputs = copies.map((copy) => new Uint32Array(copy.getMappedRange().slice(0)));
  for (const buffer of [...buffers, ...copies]) buffer.destroy();
  return outputs;
}
