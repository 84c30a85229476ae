// Limits of WebGL2 devices. Each is enforced as well as reported.
import type { Patches, Profile } from './patches.js';
import { afterMain } from './shader-text.js';
import {
  bytesPerTexel,
  errorRaiser,
  failLinks,
  glPrototype,
  hideExtensions,
  interceptAllocations,
  interceptContexts,
  interceptDraws,
  loseContext,
  rewriteShaders,
  targetFormats,
  type Gl,
} from './webgl.js';

/** What the specification guarantees. */
const LEAST = {
  MAX_TEXTURE_SIZE: 2048,
  MAX_RENDERBUFFER_SIZE: 2048,
  MAX_DRAW_BUFFERS: 4,
  MAX_COLOR_ATTACHMENTS: 4,
  MAX_TEXTURE_IMAGE_UNITS: 16,
  MAX_VERTEX_TEXTURE_IMAGE_UNITS: 16,
  MAX_COMBINED_TEXTURE_IMAGE_UNITS: 32,
  MAX_FRAGMENT_UNIFORM_VECTORS: 224,
  MAX_FRAGMENT_UNIFORM_COMPONENTS: 896,
  MAX_VERTEX_UNIFORM_VECTORS: 256,
  MAX_VERTEX_UNIFORM_COMPONENTS: 1024,
};
const LIVE_CONTEXTS = 8;
const SCARCE_MEMORY_BYTES = 32 * 2 ** 20;

/** Counts the samplers and uniform vectors that one stage declares and uses. Scalars pack four to a vector. */
function exceedsStage(gl: Gl, program: WebGLProgram, code: string, mostVectors: number): boolean {
  const types = new Map<string, string>();
  for (const [, type, names] of code.matchAll(/\buniform\s+(?:\w+p\s+)?(\w+)\s+([^;{]+);/g)) {
    for (const name of names.split(',')) types.set(name.replace(/\[.*/, '').trim(), type);
  }
  let [samplers, vectors] = [0, 0];
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) as number; index-- > 0;) {
    const { name = '', size = 0 } = gl.getActiveUniform(program, index) ?? {};
    const type = types.get(name.replace(/\[.*/, '')) ?? '';
    if (type.includes('sampler')) samplers += size;
    else if (type.startsWith('mat')) vectors += size * Number(type[3]);
    else if (type) vectors += size > 1 ? size : Number(/\d/.exec(type) ?? 1) / 4;
  }
  return samplers > LEAST.MAX_TEXTURE_IMAGE_UNITS || vectors > mostVectors;
}

function installLeastLimits(patches: Patches): void {
  const raise = errorRaiser(patches);
  const size = LEAST.MAX_TEXTURE_SIZE;
  patches.wrap(glPrototype(), 'getParameter', (gl, [name], proceed) => {
    if (name === gl.MAX_VIEWPORT_DIMS) return proceed() && new Int32Array([size, size]);
    if (name === gl.ALIASED_POINT_SIZE_RANGE) return proceed() && new Float32Array([1, 1]);
    const least = Object.entries(LEAST).find(([key]) => gl[key as keyof typeof LEAST] === name);
    return least ? proceed() && least[1] : proceed();
  });
  interceptAllocations(patches, ({ gl, width, height, proceed }) =>
    Math.max(width, height) > size ? raise(gl, gl.INVALID_VALUE) : proceed(),
  );
  patches.wrap(glPrototype(), 'renderbufferStorage', (gl, [, , width, height], proceed) =>
    Math.max(width, height) > size ? raise(gl, gl.INVALID_VALUE) : proceed(),
  );
  patches.wrap(glPrototype(), 'viewport', (_, [x, y, width, height], proceed) =>
    proceed(x, y, Math.min(width, size), Math.min(height, size)),
  );
  patches.wrap(glPrototype(), 'drawBuffers', (gl, [buffers], proceed) =>
    [...buffers].length > LEAST.MAX_DRAW_BUFFERS ? raise(gl, gl.INVALID_VALUE) : proceed(),
  );
  patches.wrap(glPrototype(), 'framebufferTexture2D', (gl, [, attachment], proceed) => {
    const index = attachment - gl.COLOR_ATTACHMENT0;
    return index >= LEAST.MAX_COLOR_ATTACHMENTS && index < 16 ? raise(gl, gl.INVALID_ENUM) : proceed();
  });
  patches.wrap(glPrototype(), 'activeTexture', (gl, [unit], proceed) =>
    unit - gl.TEXTURE0 >= LEAST.MAX_COMBINED_TEXTURE_IMAGE_UNITS ? raise(gl, gl.INVALID_ENUM) : proceed(),
  );
  rewriteShaders(patches, (code) =>
    /\bgl_PointSize\s*=(?!\s*1\.0?\s*;)/.test(code) ? afterMain(code, 'imitated_sized', 'gl_PointSize = 1.0;') : code,
  );
  failLinks(
    patches,
    ({ vertex, fragment }, gl, program) =>
      /location\s*=\s*([4-9]|\d\d)\s*\)\s*out\b/.test(fragment) ||
      exceedsStage(gl, program, vertex, LEAST.MAX_VERTEX_UNIFORM_VECTORS) ||
      exceedsStage(gl, program, fragment, LEAST.MAX_FRAGMENT_UNIFORM_VECTORS),
  );
}

function limitBytesPerPixel(patches: Patches, mostBytes: number): void {
  const [raise, formatsOf] = [errorRaiser(patches), targetFormats(patches)];
  const fits = (gl: Gl): boolean => formatsOf(gl).reduce((sum, name) => sum + bytesPerTexel(name), 0) <= mostBytes;
  patches.wrap(glPrototype(), 'checkFramebufferStatus', (gl, _, proceed) =>
    fits(gl) ? proceed() : gl.FRAMEBUFFER_UNSUPPORTED,
  );
  interceptDraws(patches, ({ gl, proceed }) => (fits(gl) ? proceed() : raise(gl, gl.INVALID_FRAMEBUFFER_OPERATION)));
}

export const WEBGL_LIMITS: Record<string, Profile> = {
  'least-limits': {
    description: 'Textures of 2048, 4 draw buffers, 16 samplers, 224 uniform vectors, and points of one pixel.',
    install: installLeastLimits,
  },
  'two-attachments': {
    description: 'A framebuffer of more than 32 bytes a pixel is unsupported, whatever the limits say.',
    install: (patches) => limitBytesPerPixel(patches, 32),
  },
  'one-attachment': {
    description: 'A framebuffer of more than 16 bytes a pixel is unsupported.',
    install: (patches) => limitBytesPerPixel(patches, 16),
  },
  'no-float-targets': {
    description: 'Nothing can be drawn to a float texture.',
    install: (patches) =>
      hideExtensions(patches, 'EXT_color_buffer_float', 'EXT_color_buffer_half_float', 'EXT_float_blend'),
  },
  'no-float-blending': {
    description: 'Blending into a 32-bit float texture is an error.',
    install(patches) {
      const [raise, formatsOf] = [errorRaiser(patches), targetFormats(patches)];
      hideExtensions(patches, 'EXT_float_blend');
      interceptDraws(patches, ({ gl, proceed }) => {
        const blendsFloats = gl.isEnabled(gl.BLEND) && formatsOf(gl).some((format) => format.endsWith('32F'));
        return blendsFloats ? raise(gl, gl.INVALID_OPERATION) : proceed();
      });
    },
  },
  'four-channel-reads': {
    description: '`readPixels` takes only RGBA.',
    install(patches) {
      const raise = errorRaiser(patches);
      patches.wrap(glPrototype(), 'readPixels', (gl, args, proceed) =>
        args[4] === gl.RGBA || args[4] === gl.RGBA_INTEGER ? proceed() : raise(gl, gl.INVALID_OPERATION),
      );
      patches.wrap(glPrototype(), 'getParameter', (gl, [name], proceed) => {
        if (name !== gl.IMPLEMENTATION_COLOR_READ_FORMAT) return proceed();
        return [gl.RED_INTEGER, gl.RG_INTEGER, gl.RGBA_INTEGER].includes(proceed()) ? gl.RGBA_INTEGER : gl.RGBA;
      });
    },
  },
  'few-contexts': {
    description: 'A ninth live context evicts the oldest.',
    install(patches) {
      let live: Gl[] = [];
      interceptContexts(patches, (proceed) => {
        const gl = proceed();
        if (gl && !live.includes(gl)) live = [...live, gl].filter((context) => !context.isContextLost());
        if (live.length > LIVE_CONTEXTS) loseContext(live[0]);
        return gl;
      });
    },
  },
  'scarce-memory': {
    description: 'A WebGL texture of more than 32 MiB is refused with `OUT_OF_MEMORY`.',
    install(patches) {
      const raise = errorRaiser(patches);
      interceptAllocations(patches, ({ gl, bytes, proceed }) =>
        bytes > SCARCE_MEMORY_BYTES ? raise(gl, gl.OUT_OF_MEMORY) : proceed(),
      );
    },
  },
};
