// Fragment shaders written for each job: one result to a texel, one draw for a dispatch, no bounds checks, all state
// set ahead, and a blocking `readPixels`, which is the quickest way to a result.

const VERTEX = `#version 300 es
  void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

/** Links and selects a fragment shader. Gives a function that finds its uniforms. */
function useShader(gl, body) {
  const fragment = `#version 300 es
    precision highp float; precision highp int; precision highp sampler2D;
    out vec4 result;
    ${body}`;
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return (name) => gl.getUniformLocation(program, name);
}

function bindNewTexture(gl, format, width, height) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

function bindNewTarget(gl, format, width, height) {
  const texture = bindNewTexture(gl, format, width, height);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.viewport(0, 0, width, height);
  return { texture, framebuffer };
}

function bindNewGrid(gl, values, width) {
  const grid = bindNewTarget(gl, gl.R32F, width, values.length / width);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, values.length / width, gl.RED, gl.FLOAT, values);
  return grid;
}

/** Reads one channel where the driver offers that. Only four are guaranteed. */
function readGrid(gl, width, height) {
  const single = gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_FORMAT) === gl.RED;
  return () => {
    const texels = new Float32Array((single ? 1 : 4) * width * height);
    gl.readPixels(0, 0, width, height, single ? gl.RED : gl.RGBA, gl.FLOAT, texels);
    if (single) return texels;
    const values = new Float32Array(width * height);
    for (let i = 0; i < values.length; i++) values[i] = texels[4 * i];
    return values;
  };
}

function forces(gl, { resources: { bodies }, dispatches: [{ params }] }) {
  const width = 64;
  const height = params.count / width;
  const uniform = useShader(
    gl,
    `uniform sampler2D bodies;
    uniform float softeningSquared;
    void main() {
      vec3 position = texelFetch(bodies, ivec2(gl_FragCoord.xy), 0).xyz;
      vec3 sum = vec3(0.0);
      for (int y = 0; y < ${height}; y++) {
        for (int x = 0; x < ${width}; x++) {
          vec4 other = texelFetch(bodies, ivec2(x, y), 0);
          vec3 offset = other.xyz - position;
          float inverse = inversesqrt(dot(offset, offset) + softeningSquared);
          sum += offset * (other.w * inverse * inverse * inverse);
        }
      }
      result = vec4(sum, 0.0);
    }`,
  );
  const softeningSquared = uniform('softeningSquared');
  bindNewTarget(gl, gl.RGBA32F, width, height);
  bindNewTexture(gl, gl.RGBA32F, width, height);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, gl.FLOAT, bodies);
  return () => {
    gl.uniform1f(softeningSquared, params.softeningSquared);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const accelerations = new Float32Array(bodies.length);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, accelerations);
    return { accelerations };
  };
}

function phantom(gl, { resources, dispatches }) {
  const { width, height } = resources.image;
  const uniform = useShader(
    gl,
    `uniform vec4 centres[${dispatches[0].params.centres.length}];
    uniform int trail;
    uniform vec2 radiusAndDecay;
    void main() {
      vec2 point = (gl_FragCoord.xy - vec2(${width}, ${height}) * 0.5) * vec2(0.01, -0.01);
      float light = 0.0;
      float weight = 1.0;
      for (int i = 0; i < trail; i++) {
        float reach = distance(point, centres[i].xy) / radiusAndDecay.x;
        light += weight * (reach < 1.0 ? 1.0 : 0.3 * max(2.0 - reach, 0.0));
        weight *= radiusAndDecay.y;
      }
      result = light > 1.0 ? vec4(255, 80, 40, 255) / 255.0 : vec4(light, light * 0.5, light, 1.0);
    }`,
  );
  const [centres, trail, radiusAndDecay] = ['centres', 'trail', 'radiusAndDecay'].map(uniform);
  bindNewTarget(gl, gl.RGBA8, width, height);
  return () => {
    for (const { params } of dispatches) {
      gl.uniform4fv(centres, params.centres.flat());
      gl.uniform1i(trail, params.trail);
      gl.uniform2f(radiusAndDecay, params.radius, params.decay);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    const image = new Uint8Array(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, image);
    return { image };
  };
}

function product(gl, { resources, dispatches: [{ params }] }) {
  const { inner, columns } = params;
  const uniform = useShader(
    gl,
    `uniform sampler2D a, b;
    void main() {
      ivec2 at = ivec2(gl_FragCoord.xy);
      float sum = 0.0;
      for (int k = 0; k < ${inner}; k++) sum += texelFetch(a, ivec2(k, at.y), 0).x * texelFetch(b, ivec2(at.x, k), 0).x;
      result = vec4(sum);
    }`,
  );
  for (const [unit, name] of ['a', 'b', 'product'].entries()) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.uniform1i(uniform(name), unit);
    bindNewGrid(gl, resources[name], unit ? columns : inner);
  }
  const read = readGrid(gl, columns, resources.product.length / columns);
  return () => {
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return { product: read() };
  };
}

function jacobi(gl, { resources, dispatches, outputs: [output] }) {
  const { width, height } = dispatches[0].params;
  useShader(
    gl,
    `uniform sampler2D current;
    float cell(int x, int y) { return texelFetch(current, ivec2(x, y), 0).x; }
    void main() {
      int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);
      if (x == 0 || y == 0 || x == ${width - 1} || y == ${height - 1}) result = vec4(cell(x, y));
      else result = vec4(0.25 * (cell(x - 1, y) + cell(x + 1, y) + cell(x, y - 1) + cell(x, y + 1)));
    }`,
  );
  const grids = {};
  for (const [name, values] of Object.entries(resources)) grids[name] = bindNewGrid(gl, values, width);
  const read = readGrid(gl, width, height);
  return () => {
    for (const { uses } of dispatches) {
      gl.bindTexture(gl.TEXTURE_2D, grids[uses.current].texture);
      gl.bindFramebuffer(gl.FRAMEBUFFER, grids[uses.next].framebuffer);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    return { [output]: read() };
  };
}

const BY_PROBLEM = { forces, phantom, product, jacobi };

export const handGlsl = {
  name: 'GLSL by hand',
  backend: 'webgl2',
  prepare(job, work) {
    const gl = document.createElement('canvas').getContext('webgl2', { antialias: false, depth: false });
    gl.getExtension('EXT_color_buffer_float');
    gl.disable(gl.DITHER);
    return {
      run: BY_PROBLEM[job.problem](gl, work),
      destroy: () => gl.getExtension('WEBGL_lose_context').loseContext(),
    };
  },
};
