// WebGL2, WebGPU and WebAssembly used with no care, for the controls to be written in.

export const HIGH = 'precision highp float; precision highp int; precision highp sampler2D;';
const COVER = 'void main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1); }';

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const newContext = () => document.createElement('canvas').getContext('webgl2');
export const loseContext = (gl) => gl?.getExtension('WEBGL_lose_context')?.loseContext();

export async function withGl(action) {
  const gl = newContext();
  try {
    gl.getExtension('EXT_color_buffer_float');
    return await action(gl);
  } finally {
    loseContext(gl);
  }
}

export function texture(gl, format, size = 1) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl[format], size, size);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  return made;
}

export function link(gl, fragment, vertex = COVER) {
  const program = gl.createProgram();
  [vertex, fragment].forEach((source, stage) => {
    const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  return program;
}

/**
 * Draws, and gives the first word of the first target. `uniform float one` is 1, and a sampler reads a float texel of
 * `texel`. The shader's `main` is `body`, and its output is `result`.
 */
export function draw(gl, body, options = {}) {
  const { head = HIGH, vertex, format = 'RGBA32UI', targets = 1, size = 1, texel = 0, points, times = 1 } = options;
  const floats = format.endsWith('F');
  const indices = Array.from({ length: targets }, (_, index) => index);
  const outputs = indices.map((i) => `layout(location = ${i}) out highp ${floats ? '' : 'u'}vec4 result${i || ''};`);
  const others = indices.slice(1).map((i) => `result${i} = result;`);
  const source = `${head}\nuniform highp float one;\n${outputs.join('\n')}\nvoid main() { ${body} ${others.join('')} }`;
  const program = link(gl, source, vertex);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return `no link: ${gl.getProgramInfoLog(program)}`;
  gl.useProgram(program);
  gl.uniform1f(gl.getUniformLocation(program, 'one'), 1);
  const words = new (floats ? Float32Array : Uint32Array)(4);
  for (let run = 0; run < times; run++) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const attachments = indices.map((index) => gl.COLOR_ATTACHMENT0 + index);
    for (const at of attachments)
      gl.framebufferTexture2D(gl.FRAMEBUFFER, at, gl.TEXTURE_2D, texture(gl, format, size), 0);
    gl.drawBuffers(attachments);
    texture(gl, 'RGBA32F');
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.FLOAT, new Float32Array(4).fill(texel));
    gl.viewport(0, 0, size, size);
    gl.drawArrays(points ? gl.POINTS : gl.TRIANGLES, 0, points ?? 3);
    gl.readPixels(0, 0, 1, 1, floats ? gl.RGBA : gl.RGBA_INTEGER, floats ? gl.FLOAT : gl.UNSIGNED_INT, words);
  }
  return gl.isContextLost() ? 'lost' : words[0];
}

export const shade = (body, options) => withGl((gl) => draw(gl, body, options));

export async function withDevice(action, descriptorFor = () => ({})) {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice(descriptorFor(adapter));
  try {
    return await action(device, adapter);
  } finally {
    device.destroy();
  }
}

/** Runs `body` in one workgroup, `times` over, and gives `result`. The device has all the adapter's limits. */
export function compute(body, { head = '', workgroupSize = 1, times = 1 } = {}) {
  const code = `${head} @group(0) @binding(0) var<storage, read_write> result: u32;
    @compute @workgroup_size(${workgroupSize}) fn main() { ${body} }`;
  const limits = ['maxComputeInvocationsPerWorkgroup', 'maxComputeWorkgroupSizeX', 'maxComputeWorkgroupStorageSize'];
  return withDevice(
    async (device) => {
      device.pushErrorScope('validation');
      const module = device.createShaderModule({ code });
      const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
      const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
      const buffer = device.createBuffer({ size: 4, usage: STORAGE | COPY_SRC });
      const copy = device.createBuffer({ size: 4, usage: COPY_DST | MAP_READ });
      const entries = [{ binding: 0, resource: { buffer } }];
      for (let run = 0; run < times; run++) {
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(1);
        pass.end();
        encoder.copyBufferToBuffer(buffer, 0, copy, 0, 4);
        device.queue.submit([encoder.finish()]);
      }
      await copy.mapAsync(GPUMapMode.READ);
      return new Uint32Array(copy.getMappedRange())[0];
    },
    (adapter) => ({ requiredLimits: Object.fromEntries(limits.map((name) => [name, adapter.limits[name]])) }),
  );
}

/** A WebAssembly module of one function, with no parameters, results or locals. */
export function wasmModule(...instructions) {
  const [header, types, functions] = [
    [0, 97, 115, 109, 1, 0, 0, 0],
    [1, 4, 1, 0x60, 0, 0],
    [3, 2, 1, 0],
  ];
  const body = [0, ...instructions, 0x0b];
  return Uint8Array.of(...header, ...types, ...functions, 10, body.length + 2, 1, body.length, ...body);
}
