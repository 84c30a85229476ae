import type { Global } from '../../../ir/nodes.js';
import { guardTextures } from '../../../ir/passes/guard-textures.js';
import { replaceGlobals } from '../../../ir/passes/rewrite.js';
import { BGRA_DISGUISE } from '../formats.js';
import type { Extension } from './assemble.js';

function disguiseBgra(global: Global): Global {
  const { type } = global;
  if (type.form !== 'texture' || type.storage?.format !== 'bgra8unorm') return global;
  return { ...global, type: { ...type, storage: { ...type.storage, format: BGRA_DISGUISE.format } } };
}

/** Every shader with textures needs this. */
export function textureExtension(unchecked: boolean): Extension {
  return {
    rewrite: (program) => ({ program: replaceGlobals(unchecked ? program : guardTextures(program), disguiseBgra) }),
  };
}
