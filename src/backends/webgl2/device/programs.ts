import { DownlevelError } from '../../../ir/errors.js';
import { HEADER } from '../glsl/header.js';
import { inputsOf, type ProgramInputs } from './uniforms.js';

const MAX_PROGRAMS = 256;

const COVERING_TRIANGLE = `${HEADER}void main() {
  gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);
  gl_PointSize = 1.0;
}`;

export interface LinkedProgram {
  readonly handle: WebGLProgram;
  readonly shaders: WebGLShader[];
  /** Absent until the link is known to have worked. */
  inputs?: ProgramInputs;
}

/** Programs by their source. The one that has gone unused for longest makes room for a new one. */
export class Programs {
  private readonly bySource = new Map<string, LinkedProgram>();
  private current?: LinkedProgram;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Finds the program or starts to link it, without waiting. */
  request(fragment: string, vertex?: string): LinkedProgram {
    const { bySource } = this;
    const source = vertex ? vertex + fragment : fragment;
    const program = bySource.get(source) ?? this.link(fragment, vertex);
    bySource.delete(source);
    bySource.set(source, program);
    if (bySource.size > MAX_PROGRAMS) {
      const [[oldest, { handle }]] = bySource;
      this.gl.deleteProgram(handle);
      bySource.delete(oldest);
    }
    return program;
  }

  /** Makes the program current, waiting for its link if need be. */
  use(program: LinkedProgram): ProgramInputs {
    const { gl } = this;
    const { handle, shaders } = program;
    if (!program.inputs && !gl.getProgramParameter(handle, gl.LINK_STATUS)) {
      const logs = [gl.getProgramInfoLog(handle), ...shaders.map((shader) => gl.getShaderInfoLog(shader))];
      throw new DownlevelError('unsupported', `WebGL2 could not link a shader: ${logs.join('\n').trim() || 'no log'}`);
    }
    if (this.current !== program) gl.useProgram(handle);
    this.current = program;
    return (program.inputs ??= inputsOf(gl, handle));
  }

  private link(fragment: string, vertex = COVERING_TRIANGLE): LinkedProgram {
    const { gl } = this;
    const handle = gl.createProgram();
    const shaders = [vertex, fragment].map((source, stage) => {
      const shader = gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
      return shader;
    });
    gl.linkProgram(handle);
    // They live, with their logs, for as long as the program does.
    for (const shader of shaders) gl.deleteShader(shader);
    return { handle, shaders };
  }
}
