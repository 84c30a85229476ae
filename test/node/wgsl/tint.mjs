// Tint, the WGSL compiler in Chrome, as an oracle. Dawn's null backend needs no driver.
import { create } from 'webgpu';

/** Dawn aborts the process if its instance is collected, so this holds it for good. */
let dawn;

/** Gives `verdict(source)`, which is Tint's first error as `{ line, message }` or else `undefined`, and `close()`. */
export async function openTint() {
  dawn ??= create(['backend=null']);
  const device = await (await dawn.requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16'] });
  return {
    async verdict(code) {
      device.pushErrorScope('validation');
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      const failure = await device.popErrorScope();
      const error = messages.find(({ type }) => type === 'error');
      return failure ? { line: error?.lineNum, message: (error ?? failure).message } : undefined;
    },
    close: () => device.destroy(),
  };
}
