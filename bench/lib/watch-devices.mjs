// Counts what a page makes and reads through WebGL2 and WebGPU, by wrapping both APIs.
import { withListeners } from './listeners.mjs';

const GL_OBJECTS = ['Buffer', 'Framebuffer', 'Program', 'Query', 'Renderbuffer', 'Sampler', 'Shader', 'Texture'];
const COLLECTED_GPU_OBJECTS = ['BindGroup', 'ComputePipeline', 'RenderPipeline', 'Sampler', 'ShaderModule'];

function bytesPerTexel(format) {
  const GL = WebGL2RenderingContext;
  const name = Object.keys(GL).find((key) => GL[key] === format && /^(R|DEPTH|STENCIL)/.test(key));
  // Other formats (unsized, packed, depth) take at most four bytes, bar one that no compute pass needs.
  const [, channels = 'RGBA', bits = 8] = /^(RG?B?A?)(8|16|32)/.exec(name) ?? [];
  return (channels.length * bits) / 8;
}

function notePeak({ peakBytes }, backend, bytes) {
  peakBytes[backend] = Math.max(peakBytes[backend], bytes);
}

function watchGl(after, state) {
  const prototype = WebGL2RenderingContext.prototype;
  const storage = new Map();
  const release = (object) => {
    state.undeleted.delete(object);
    storage.delete(object);
  };
  for (const kind of [...GL_OBJECTS, 'TransformFeedback', 'VertexArray', 'Sync']) {
    after(prototype, kind === 'Sync' ? 'fenceSync' : `create${kind}`, (_gl, _args, made) => state.undeleted.add(made));
    after(prototype, `delete${kind}`, (_gl, [object]) => release(object));
  }

  /** Notes the size of one mip level of whatever is bound to `target`. */
  function allocate(gl, target, level, bytes) {
    const name = Object.keys(WebGL2RenderingContext).find((key) => gl[key] === target);
    const binding = name.startsWith('TEXTURE') ? name.replace('TEXTURE', 'TEXTURE_BINDING') : `${name}_BINDING`;
    const object = gl.getParameter(gl[binding]);
    storage.set(object, { ...storage.get(object), [level]: bytes });
    const total = [...storage.values()].flatMap(Object.values).reduce((sum, size) => sum + size, 0);
    notePeak(state, 'webgl2', total);
  }
  const image = (gl, [target, level, format, width, height], depth = 1) =>
    allocate(gl, target, level, width * height * depth * bytesPerTexel(format));
  const mipChain = (gl, [target, levels, format, width, height], depth = 1) => {
    for (let level = 0; level < levels; level++) {
      image(gl, [target, level, format, Math.max(1, width >> level), Math.max(1, height >> level)], depth);
    }
  };
  after(prototype, 'texStorage2D', (gl, args) => mipChain(gl, args));
  after(prototype, 'texStorage3D', (gl, args) => mipChain(gl, args, args[5]));
  after(prototype, 'texImage3D', (gl, args) => image(gl, args, args[5]));
  after(prototype, 'texImage2D', (gl, args) => {
    // The form with six arguments takes its size from an image.
    image(gl, args.length === 6 ? [...args.slice(0, 3), args[5].width, args[5].height] : args);
  });
  after(prototype, 'renderbufferStorage', (gl, [target, ...rest]) => image(gl, [target, 0, ...rest]));
  after(prototype, 'bufferData', (gl, [target, data]) => allocate(gl, target, 0, data.byteLength ?? data));
  after(prototype, 'readPixels', () => state.reads++);
}

function watchGpu(after, state) {
  const { GPUBuffer, GPUDevice, GPUQuerySet, GPUTexture } = globalThis;
  for (const [kind, type] of Object.entries({ Buffer: GPUBuffer, QuerySet: GPUQuerySet, Texture: GPUTexture })) {
    after(GPUDevice.prototype, `create${kind}`, (_device, _args, made) => state.undeleted.add(made));
    after(type.prototype, 'destroy', (object) => state.undeleted.delete(object));
  }
  after(GPUDevice.prototype, 'createBuffer', () => {
    const buffers = [...state.undeleted].filter((object) => object instanceof GPUBuffer);
    notePeak(
      state,
      'webgpu',
      buffers.reduce((sum, { size }) => sum + size, 0),
    );
  });
  const follow = (_owner, _args, made) => state.collectable.push(new WeakRef(made));
  for (const kind of COLLECTED_GPU_OBJECTS) after(GPUDevice.prototype, `create${kind}`, follow);
  after(GPUTexture.prototype, 'createView', follow);
  after(GPUBuffer.prototype, 'mapAsync', () => state.reads++);
}

/**
 * Runs `use` with a function that gives the counts so far: `liveObjects` (collect garbage first), `reads` from a
 * device, and `peakBytes` by backend: in WebGL textures and buffers, in WebGPU buffers, and in one WebAssembly memory.
 */
export function watchDevices(use) {
  const state = { undeleted: new Set(), collectable: [], reads: 0, peakBytes: { webgl2: 0, webgpu: 0, wasm: 0 } };
  return withListeners(({ after }) => {
    watchGl(after, state);
    after(WebAssembly.Memory.prototype, 'grow', ({ buffer }) => notePeak(state, 'wasm', buffer.byteLength));
    if (navigator.gpu) watchGpu(after, state);
    return use(() => {
      state.collectable = state.collectable.filter((reference) => reference.deref());
      const { undeleted, collectable, reads, peakBytes } = state;
      return { liveObjects: undeleted.size + collectable.length, reads, peakBytes: { ...peakBytes } };
    });
  });
}
