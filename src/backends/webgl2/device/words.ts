// GLSL and uniforms for reading a sheet as a list of texels, row by row. Its width is a power of two.
import type { Uniforms } from './pass.js';
import { log2Width, type Sheet } from './sheet.js';

/** Declares `uvec4 NAME(int index)`, which gives the bits of a texel. */
export function listReader(name: string, floats = false): string {
  return `uniform ${floats ? '' : 'u'}sampler2D ${name}Sheet;
uniform int ${name}Shift;
uvec4 ${name}(int index) {
  return ${floats ? 'floatBitsToUint' : ''}(texelFetch(${name}Sheet, ivec2(index & ((1 << ${name}Shift) - 1), index >> ${name}Shift), 0));
}
`;
}

export function listUniforms(name: string, sheet: Sheet): Uniforms {
  return { [`${name}Sheet`]: sheet, [`${name}Shift`]: log2Width(sheet) };
}

/** Declares `int ownIndex()`, the fragment's place in its target. The uniform `targetShift` is `log2Width` of that. */
export const OWN_INDEX = `uniform int targetShift;
int ownIndex() {
  return int(gl_FragCoord.y) << targetShift | int(gl_FragCoord.x);
}
`;
