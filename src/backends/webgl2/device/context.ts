import { DownlevelError } from '../../../ir/errors.js';
import { Gpu } from './gpu.js';

/** Those of this page that were alive when the last one was made. */
let living: WeakRef<Gpu>[] = [];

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
  living = living.filter((other) => other.deref()?.gl.isContextLost() === false);
  const gl = canvas?.getContext('webgl2', attributes) as WebGL2RenderingContext | null | undefined;
  for (const other of living.map((weak) => weak.deref())) if (other?.gl.isContextLost()) other.evicted = true;
  try {
    const gpu = gl && new Gpu(gl);
    if (gpu && !gl.isContextLost()) {
      living.push(new WeakRef(gpu));
      return gpu;
    }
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
