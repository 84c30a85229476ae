import { glEnumToString } from 'twgl.js';

type Setter = (elements: ArrayLike<number>) => void;

export interface ProgramInputs {
  /** By the names of the uniforms that are not samplers. */
  readonly setters: Map<string, Setter>;
  /** The sampler on each texture unit. */
  readonly samplers: string[];
}

/** `type` names a scalar or a vector, as `UNSIGNED_INT_VEC3` does. A value that the uniform has already costs no call. */
function setterFor(gl: WebGL2RenderingContext, location: WebGLUniformLocation | null, type: string): Setter {
  const kind = type.startsWith('UNSIGNED') ? 'ui' : type.startsWith('INT') ? 'i' : 'f';
  const method = `uniform${/\d/.exec(type)?.[0] ?? 1}${kind}v` as 'uniform1fv';
  let last: number[] = [];
  return (elements) => {
    if (last.length === elements.length && last.every((element, i) => Object.is(element, elements[i]))) return;
    gl[method](location, elements as number[]);
    last = Array.from(elements);
  };
}

/** Gives each sampler of the current program a texture unit. */
export function inputsOf(gl: WebGL2RenderingContext, program: WebGLProgram): ProgramInputs {
  const inputs: ProgramInputs = { setters: new Map(), samplers: [] };
  for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) as number; index--;) {
    const { name, type } = gl.getActiveUniform(program, index) as WebGLActiveInfo;
    const location = gl.getUniformLocation(program, name);
    const typeName = glEnumToString(gl, type);
    if (typeName.includes('SAMPLER')) gl.uniform1i(location, inputs.samplers.push(name) - 1);
    else inputs.setters.set(name.replace('[0]', ''), setterFor(gl, location, typeName));
  }
  return inputs;
}
