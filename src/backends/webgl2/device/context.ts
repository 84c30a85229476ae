import { DownlevelError } from '../../../ir/errors.js';
import { Gpu } from './gpu.js';

function createCanvas(): HTMLCanvasElement | OffscreenCanvas | undefined {
  if (typeof document !== 'undefined') return Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  return typeof OffscreenCanvas === 'undefined' ? undefined : new OffscreenCanvas(1, 1);
}

/** Throws `'unavailable'`, with the browser's reason where it gives one. */
export function createGpu(): Gpu {
  const canvas = createCanvas();
  let reason = canvas ? 'the browser gave no context' : 'there is no canvas here';
  canvas?.addEventListener('webglcontextcreationerror', (event) => {
    reason = (event as WebGLContextEvent).statusMessage || reason;
  });
  const attributes = { antialias: false, depth: false };
  const gl = canvas?.getContext('webgl2', attributes) as WebGL2RenderingContext | null | undefined;
  try {
    const gpu = gl && new Gpu(gl);
    if (gpu && !gl.isContextLost()) return gpu;
  } catch (error) {
    reason = String(error);
  }
  if (gl?.isContextLost()) reason = 'the context was lost as soon as it was made';
  throw new DownlevelError('unavailable', `WebGL2 is not available: ${reason}`);
}

export function rendererName(gl: WebGL2RenderingContext): string {
  const plain = String(gl.getParameter(gl.RENDERER));
  // Firefox names the device plainly, and warns about the extension.
  const unmasked = /^WebKit/.test(plain) && gl.getExtension('WEBGL_debug_renderer_info');
  return unmasked ? String(gl.getParameter(unmasked.UNMASKED_RENDERER_WEBGL)) : plain;
}
