import { textureArgument, type Program, type TextureCall, type Value } from '../nodes.js';
import { partCount, vectorType } from '../types.js';
import { both, guard } from './guard-bounds.js';
import { BOOL, rewriteProgram, type Builder } from './rewrite.js';

/** Whether the texel, layer and level that a call names exist. Sampling has its own rules for the edges. */
function textureCondition(code: Builder, call: TextureCall): Value | undefined {
  if (call.roles.includes('sampler')) return;
  const [texture, coords, layer, level] = (['texture', 'coords', 'layer', 'level'] as const).map((role) =>
    textureArgument(call, role),
  );
  let condition: Value | undefined;
  const check = (index: Value, operation: TextureCall['operation'], atLevel?: Value): void => {
    const unsigned = code.unsigned(index);
    const args = atLevel ? [texture!, atLevel] : [texture!];
    const roles = atLevel ? (['texture', 'level'] as const) : (['texture'] as const);
    const count = code.add('texture', unsigned.type, args, { operation, roles });
    const size = partCount(index.type);
    const below = code.compute('<', size ? vectorType('bool', size) : BOOL, unsigned, count);
    condition = both(code, condition, size ? code.compute('all', BOOL, below) : below);
  };
  const higherLevel = level?.op === 'constant' && !level.values[0] ? undefined : level;
  if (higherLevel) check(higherLevel, 'NumLevels');
  if (layer) check(layer, 'NumLayers');
  if (coords) check(coords, 'Dimensions', higherLevel);
  return condition;
}

/** Does for texels what `guardBounds` does for indices. */
export function guardTextures(program: Program): Program {
  return rewriteProgram(program, (node, code) => {
    const exists = node.op === 'texture' ? textureCondition(code, node) : undefined;
    return exists && guard(code, node, exists);
  });
}
