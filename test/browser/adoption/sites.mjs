// Sites whose device or context an engine adopts. Each reads shared objects back through its own API.
import { HEADER } from '../../../src/backends/webgl2/glsl/header.js';

const COVER = `void main() {
  gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);
  gl_PointSize = 1.0;
}`;

/** Every parameter that a context reports, with those of each texture unit and of the bound vertex array. */
export function stateOf(gl) {
  const names =
    `ACTIVE_TEXTURE ARRAY_BUFFER_BINDING BLEND BLEND_COLOR BLEND_DST_ALPHA BLEND_DST_RGB BLEND_EQUATION_ALPHA
    BLEND_EQUATION_RGB BLEND_SRC_ALPHA BLEND_SRC_RGB COLOR_CLEAR_VALUE COLOR_WRITEMASK COPY_READ_BUFFER_BINDING
    COPY_WRITE_BUFFER_BINDING CULL_FACE CULL_FACE_MODE CURRENT_PROGRAM DEPTH_FUNC DEPTH_TEST DEPTH_WRITEMASK DITHER
    DRAW_BUFFER0 DRAW_FRAMEBUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING FRONT_FACE PACK_ALIGNMENT PACK_ROW_LENGTH
    PACK_SKIP_PIXELS PACK_SKIP_ROWS PIXEL_PACK_BUFFER_BINDING PIXEL_UNPACK_BUFFER_BINDING RASTERIZER_DISCARD READ_BUFFER
    READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING SAMPLE_ALPHA_TO_COVERAGE SCISSOR_BOX SCISSOR_TEST STENCIL_TEST
    UNPACK_ALIGNMENT UNPACK_COLORSPACE_CONVERSION_WEBGL UNPACK_FLIP_Y_WEBGL UNPACK_PREMULTIPLY_ALPHA_WEBGL
    UNPACK_ROW_LENGTH UNPACK_SKIP_PIXELS UNPACK_SKIP_ROWS VERTEX_ARRAY_BINDING VIEWPORT`.split(/\s+/);
  const describe = (value) => value?.label ?? (value?.length ? [...value].join() : String(value));
  const state = Object.fromEntries(names.map((name) => [name, describe(gl.getParameter(gl[name]))]));
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  for (let unit = 0; unit < 16; unit++) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    state[`unit ${unit}`] = [gl.TEXTURE_BINDING_2D, gl.SAMPLER_BINDING].map((name) => describe(gl.getParameter(name)));
  }
  gl.activeTexture(active);
  state.attribute = [gl.VERTEX_ATTRIB_ARRAY_ENABLED, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING].map((name) =>
    describe(gl.getVertexAttrib(0, name)),
  );
  return { ...state, canvas: [gl.canvas.width, gl.canvas.height], unpackColorSpace: gl.unpackColorSpace };
}

function useProgram(gl, fragment, recorded = []) {
  const program = gl.createProgram();
  [COVER, fragment].forEach((source, stage) => {
    const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    gl.shaderSource(shader, HEADER + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.transformFeedbackVaryings(program, recorded, gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

export function beginFeedback(gl) {
  useProgram(gl, 'out vec4 color; void main() { color = vec4(1); }', ['gl_Position']);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 16, gl.STREAM_COPY);
  gl.beginTransformFeedback(gl.POINTS);
}

/** Sets all the state that could spoil another user's commands. */
function makeAwkward(gl) {
  let made = 0;
  const labelled = (object) => Object.assign(object, { label: `the site's object ${made++}` });
  gl.bindVertexArray(labelled(gl.createVertexArray()));
  for (let unit = 0; unit < 16; unit++) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, labelled(gl.createTexture()));
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 2, 2);
    // Its default filters leave an integer texture incomplete.
    gl.bindSampler(unit, labelled(gl.createSampler()));
  }
  gl.activeTexture(gl.TEXTURE5);
  for (const target of [gl.ARRAY_BUFFER, gl.PIXEL_PACK_BUFFER, gl.PIXEL_UNPACK_BUFFER]) {
    gl.bindBuffer(target, labelled(gl.createBuffer()));
  }
  for (const target of [gl.DRAW_FRAMEBUFFER, gl.READ_FRAMEBUFFER]) {
    gl.bindFramebuffer(target, labelled(gl.createFramebuffer()));
  }
  labelled(useProgram(gl, 'out vec4 color; void main() { color = vec4(1); }'));
  const capabilities = 'BLEND CULL_FACE DEPTH_TEST STENCIL_TEST RASTERIZER_DISCARD SAMPLE_ALPHA_TO_COVERAGE';
  for (const name of capabilities.split(' ')) gl.enable(gl[name]);
  gl.cullFace(gl.FRONT_AND_BACK);
  gl.depthFunc(gl.NEVER);
  gl.stencilFunc(gl.NEVER, 0, 1);
  gl.blendFunc(gl.ZERO, gl.SRC_COLOR);
  gl.blendEquation(gl.FUNC_REVERSE_SUBTRACT);
  gl.colorMask(false, true, false, false);
  gl.viewport(3, 4, 5, 6);
  gl.scissor(1, 2, 0, 0);
  for (const side of ['PACK', 'UNPACK']) {
    const settings = { ALIGNMENT: 8, ROW_LENGTH: 77, SKIP_ROWS: 3, SKIP_PIXELS: 5 };
    for (const [name, value] of Object.entries(settings)) gl.pixelStorei(gl[`${side}_${name}`], value);
  }
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  gl.unpackColorSpace = 'display-p3';
  const control = gl.getExtension('EXT_clip_control');
  control?.clipControlEXT(control.UPPER_LEFT_EXT, control.ZERO_TO_ONE_EXT);
}

/** Draws each texel, as a shader sees it, into 32-bit words. */
function fetchOnContext(gl, texture, { width, height, kind }) {
  const prefix = { f32: '', i32: 'i', u32: 'u' }[kind];
  useProgram(
    gl,
    `precision highp isampler2D; uniform ${prefix}sampler2D image; out uvec4 words;
     void main() { words = ${prefix ? 'uvec4' : 'floatBitsToUint'}(texelFetch(image, ivec2(gl_FragCoord.xy), 0)); }`,
  );
  const target = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, target);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32UI, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const words = new Uint32Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
  return words.buffer;
}

function contextSite({ awkward } = {}) {
  const gl = Object.assign(document.createElement('canvas'), { width: 8, height: 6 }).getContext('webgl2');
  if (awkward) makeAwkward(gl);
  const loser = gl.getExtension('WEBGL_lose_context');
  return {
    gl,
    options: { context: gl },
    async readBuffer(buffer, byteLength) {
      const bytes = new Uint8Array(byteLength);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.getBufferSubData(gl.ARRAY_BUFFER, 0, bytes);
      return bytes.buffer;
    },
    fetchTexels: async (texture, shape) => fetchOnContext(gl, texture, shape),
    takeErrors: async () => [gl.getError()].filter(Boolean),
    lose: () => gl.isContextLost() || loser.loseContext(),
    restore: () => loser.restoreContext(),
    free: ({ buffer, texture }) => (buffer ? gl.deleteBuffer(buffer) : gl.deleteTexture(texture)),
  };
}

async function deviceSite() {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const errors = [];
  device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));

  async function readBuffer(buffer, size) {
    const target = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const commands = device.createCommandEncoder();
    commands.copyBufferToBuffer(buffer, 0, target, 0, size);
    device.queue.submit([commands.finish()]);
    await target.mapAsync(GPUMapMode.READ);
    return target.getMappedRange().slice();
  }

  function fetchTexels(texture, { width, height, kind }) {
    const code = `@group(0) @binding(0) var image: texture_2d<${kind}>;
      @group(0) @binding(1) var<storage, read_write> texels: array<vec4<${kind}>>;
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        texels[id.y * ${width} + id.x] = textureLoad(image, id.xy, 0);
      }`;
    const module = device.createShaderModule({ code });
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const size = 16 * width * height;
    const buffer = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    const entries = [texture.createView(), { buffer }].map((resource, binding) => ({ binding, resource }));
    const commands = device.createCommandEncoder();
    const pass = commands.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(width, height);
    pass.end();
    device.queue.submit([commands.finish()]);
    return readBuffer(buffer, size);
  }

  async function takeErrors() {
    await device.queue.onSubmittedWorkDone();
    return errors.splice(0);
  }
  const free = ({ buffer, texture }) => (buffer ?? texture).destroy();
  return { device, options: { device }, readBuffer, fetchTexels, takeErrors, free, lose: () => device.destroy() };
}

export const openSite = async (backend, options) => (backend === 'webgpu' ? deviceSite() : contextSite(options));
