import type { Span } from '../../ir/errors.js';
import type { PlainBuiltin } from '../../ir/signatures.js';
import { construct } from './constructors.js';
import type { Context, Operand } from './context.js';
import { constantOf } from './operands.js';
import { operate } from './operations.js';
import type { Role } from './textures.js';

/** Writes `textureSampleGrad` or `textureSampleBaseClampToEdge`, which the IR lacks, as `textureSampleLevel`. */
export function sampleByLevel(context: Context, args: readonly Operand[], roles: readonly Role[], span: Span): Operand {
  const { textureCall } = context.part('textures');
  const apply = (name: PlainBuiltin, ...operands: Operand[]): Operand => operate(context, name, operands, span);
  const float = (value: number): Operand => constantOf(value, 'f32', span);
  const [texture, sampler, coords] = args;
  const size = construct(context, coords.type, [textureCall(context, 'textureDimensions', [texture], span)!], span);
  const at = roles.indexOf('gradient');
  let sampled: Operand[];
  if (at < 0) {
    const margin = apply('/', float(0.5), size);
    sampled = [texture, sampler, apply('clamp', coords, margin, apply('-', float(1), margin)), float(0)];
  } else {
    const [across, down] = args.slice(at, at + 2).map((gradient) => apply('length', apply('*', gradient, size)));
    // Any level below zero gives the same texels, and the logarithm of zero is undefined.
    const level = apply('log2', apply('max', apply('max', across, down), float(0.5)));
    sampled = [...args.slice(0, at), level, ...args.slice(at + 2)];
  }
  return textureCall(context, 'textureSampleLevel', sampled, span)!;
}
