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
  readonly vertex: string;
  /** Absent until the link is known to have worked. */
  inputs?: ProgramInputs;
}

/** Programs by their source. The one that has gone unused for longest makes room for a new one. */
export class Programs {
  private readonly byFragment = new Map<string, LinkedProgram[]>();
  private current?: LinkedProgram;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Finds the program or starts to link it, without waiting. */
  request(fragment: string, vertex = COVERING_TRIANGLE): LinkedProgram {
    const { gl, byFragment } = this;
    const variants = byFragment.get(fragment) ?? [];
    byFragment.delete(fragment);
    byFragment.set(fragment, variants);
    let program = variants.find((variant) => variant.vertex === vertex);
    if (!program) {
      // Many vertex shaders may share one fragment shader, so the bound counts programs.
      const groups = [...byFragment];
      if (groups.reduce((count, [, group]) => count + group.length, 0) >= MAX_PROGRAMS) {
        const [source, oldest] = groups[0];
        gl.deleteProgram(oldest.shift()?.handle ?? null);
        if (!oldest.length && oldest !== variants) byFragment.delete(source);
      }
      variants.push((program = this.link(fragment, vertex)));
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

  private link(fragment: string, vertex: string): LinkedProgram {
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
    return { handle, shaders, vertex };
  }
}
