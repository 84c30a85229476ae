// Any kernel's WGSL in one call, for tools and tests. The backend itself loads only the parts that a kernel needs.
import type { Program } from '../../../ir/nodes.js';
import { assembleShader, type Shader } from './assemble.js';
import { textureExtension } from './textures.js';

export { exposeResources } from './assemble.js';

export function generateShader(program: Program): Shader {
  return assembleShader(program, { forTextures: textureExtension(false) });
}
