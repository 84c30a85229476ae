import { createUniformSetters } from 'twgl.js';
import { DownlevelError } from '../../../ir/errors.js';
import { HEADER } from '../glsl/header.js';

const MAX_PROGRAMS = 256;

const COVERING_TRIANGLE = `${HEADER}void main() {
  gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);
  gl_PointSize = 1.0;
}`;

export interface ProgramInputs {
  readonly setters: Record<string, ((value: unknown) => void) | undefined>;
  /** The sampler on each texture unit. */
  readonly samplers: string[];
  /** The last value of each uniform that is not a sampler. */
  readonly values: Map<string, Float64Array>;
}

export interface LinkedProgram {
  readonly handle: WebGLProgram;
  readonly shaders: WebGLShader[];
  readonly vertex: string;
  /** Absent until the link is known to have worked. */
  inputs?: ProgramInputs;
}

/** Sets a uniform of the current program, unless it has that value already or the shaders lack it. */
export function setUniform({ setters, values }: ProgramInputs, name: string, value: number | ArrayLike<number>): void {
  const set = setters[name];
  if (!set) return;
  const elements = typeof value === 'number' ? [value] : value;
  const last = values.get(name);
  if (last?.length !== elements.length) values.set(name, new Float64Array(elements));
  else if (last.every((element, i) => Object.is(element, elements[i]))) return;
  else last.set(elements);
  set(value);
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
    return (program.inputs ??= this.inputsOf(handle));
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

  private inputsOf(handle: WebGLProgram): ProgramInputs {
    const { gl } = this;
    const setters = createUniformSetters(gl, handle) as ProgramInputs['setters'];
    const samplers: string[] = [];
    for (let index = gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS) as number; index--;) {
      const { name, type } = gl.getActiveUniform(handle, index) as WebGLActiveInfo;
      if (type !== gl.SAMPLER_2D && type !== gl.UNSIGNED_INT_SAMPLER_2D) continue;
      gl.uniform1i(gl.getUniformLocation(handle, name), samplers.push(name) - 1);
      setters[name] = undefined;
    }
    return { setters, samplers, values: new Map() };
  }
}
