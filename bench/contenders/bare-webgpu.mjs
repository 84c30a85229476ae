import { requestBareDevice } from '../lib/devices.mjs';
// The job's WGSL as it is, on WebGPU with nothing in between: everything made ahead, and one submit for a run.

/** Gives what to bind, the size to read back, and how to copy it out. A texture's rows must need no padding. */
function createResource(device, resource) {
  if (resource.format) {
    const { width, height, format } = resource;
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
    const texture = device.createTexture({ size: [width, height], format, usage });
    return {
      binding: texture.createView(),
      size: width * height * 4,
      copyTo: (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: width * 4 }, [width, height]),
    };
  }
  const size = resource.byteLength;
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size, usage });
  device.queue.writeBuffer(buffer, 0, resource);
  return {
    binding: { buffer },
    size,
    copyTo: (encoder, target) => encoder.copyBufferToBuffer(buffer, 0, target, 0, size),
  };
}

async function readBack({ name, staging }) {
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(staging.getMappedRange().slice(0));
  staging.unmap();
  return [name, bytes];
}

export const bareWebgpu = {
  name: 'bare WebGPU',
  backend: 'webgpu',
  async prepare(job, { resources, zeroed = [], dispatches, outputs }) {
    const device = await requestBareDevice();
    const module = device.createShaderModule({ code: job.wgsl });
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
    const live = {};
    for (const [name, resource] of Object.entries(resources)) live[name] = createResource(device, resource);

    const slots = [...job.wgsl.matchAll(/@binding\((\d+)\) var(?:<.*?>)? (\w+)/g)];
    const steps = dispatches.map(({ params, uses, workgroups }) => {
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      const uniforms = params && device.createBuffer({ size: job.packParams(params).byteLength, usage });
      const entries = slots.map(([, binding, name]) => ({
        binding: Number(binding),
        resource: name === 'params' ? { buffer: uniforms } : live[uses?.[name] ?? name].binding,
      }));
      const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
      return { params, uniforms, group, workgroups: [workgroups].flat() };
    });
    const reads = outputs.map((name) => {
      const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
      return { name, staging: device.createBuffer({ size: live[name].size, usage }) };
    });

    return {
      async run() {
        const encoder = device.createCommandEncoder();
        for (const name of zeroed) encoder.clearBuffer(live[name].binding.buffer);
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        for (const { params, uniforms, group, workgroups } of steps) {
          if (params) device.queue.writeBuffer(uniforms, 0, job.packParams(params));
          pass.setBindGroup(0, group);
          pass.dispatchWorkgroups(...workgroups);
        }
        pass.end();
        for (const { name, staging } of reads) live[name].copyTo(encoder, staging);
        device.queue.submit([encoder.finish()]);
        return Object.fromEntries(await Promise.all(reads.map(readBack)));
      },
      destroy: () => device.destroy(),
    };
  },
};
