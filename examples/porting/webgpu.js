export async function histogram(code, data, { low, high }) {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser has no WebGPU.');
  const device = await adapter.requestDevice();
  const module = device.createShaderModule({ code });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });

  const { COPY_DST, COPY_SRC, MAP_READ, STORAGE, UNIFORM } = GPUBufferUsage;
  const range = device.createBuffer({ size: 8, usage: UNIFORM | COPY_DST });
  const values = device.createBuffer({ size: data.byteLength, usage: STORAGE | COPY_DST });
  const bins = device.createBuffer({ size: 32, usage: STORAGE | COPY_SRC });
  const staging = device.createBuffer({ size: 32, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(range, 0, Float32Array.of(low, high));
  device.queue.writeBuffer(values, 0, data);

  const entries = [range, values, bins].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(data.length / 64));
  pass.end();
  encoder.copyBufferToBuffer(bins, 0, staging, 0, 32);
  device.queue.submit([encoder.finish()]);

  await staging.mapAsync(GPUMapMode.READ);
  const result = new Uint32Array(staging.getMappedRange().slice(0));
  device.destroy();
  return result;
}
