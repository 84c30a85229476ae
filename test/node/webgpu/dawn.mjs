import { create } from 'webgpu';

let instance;

/** Dawn's null backend, which validates everything and runs nothing. Collecting the instance aborts the process. */
export function nullGpu() {
  return (instance ??= create(['backend=null']));
}

/** Gives the enclosing suite a function that resolves to Tint's complaint about some WGSL, if it has one. */
export function useTint() {
  let device;
  before(
    async () => (device = await (await nullGpu().requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16'] })),
  );
  after(() => device.destroy());
  return async (code) => {
    device.pushErrorScope('validation');
    device.createShaderModule({ code });
    return (await device.popErrorScope())?.message;
  };
}
