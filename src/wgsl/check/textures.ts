// The texture built-ins. Those that the IR lacks are written in terms of `textureSampleLevel`.
import type { Span } from '../../ir/errors.js';
import type { TextureOperation, TextureRole } from '../../ir/nodes.js';
import type { BuiltinName } from '../../ir/signatures.js';
import { scalarType, vectorType, VOID, type TextureType } from '../../ir/types.js';
import { fail, IS_WHOLE, type Wording } from '../fault.js';
import { construct } from './constructors.js';
import { CONST, type Context, type Operand } from './context.js';
import { constantOf, convert, nodeOf, requireStage } from './operands.js';
import { noOverload, operate } from './operations.js';
import { textureType } from './texture-types.js';
import { converts, F32, I32, kindOf, U32, type Kind, type WgslType } from './types.js';

const BUILTIN = /^texture(Load|Store|Dimensions|Num|Gather|Sample)/;

type Operation = TextureOperation | 'SampleGrad' | 'SampleBaseClampToEdge';
type Role = TextureRole | 'gradient';

/** The roles of a built-in's arguments, or `undefined` unless it is one that takes this texture. */
function rolesOf(operation: Operation, { dimension, storage, kind }: TextureType, count: number): Role[] | undefined {
  const place: Role[] = dimension === '2d_array' ? ['coords', 'layer'] : ['coords'];
  const sampling: Role[] = ['texture', 'sampler', ...place];
  const optional = (roles: Role[], last: Role): Role[] => (count > roles.length ? [...roles, last] : roles);
  const when = (isValid: boolean, roles: Role[]): Role[] | undefined => (isValid ? roles : undefined);
  const filters = !storage && kind === 'f32';
  switch (operation) {
    case 'Load':
      return storage ? when(storage.access !== 'write', ['texture', ...place]) : ['texture', ...place, 'level'];
    case 'Store':
      return when(!!storage && storage.access !== 'read', ['texture', ...place, 'value']);
    case 'Dimensions':
      return storage ? ['texture'] : optional(['texture'], 'level');
    case 'NumLayers':
      return when(dimension === '2d_array', ['texture']);
    case 'NumLevels':
      return when(!storage, ['texture']);
    case 'Gather':
      return when(!storage && dimension[0] === '2', optional(['component', ...sampling], 'offset'));
    case 'SampleLevel':
      return when(filters, dimension === '1d' ? [...sampling, 'level'] : optional([...sampling, 'level'], 'offset'));
  }
  if (IS_WHOLE && operation === 'SampleGrad') {
    return when(filters && dimension !== '1d', optional([...sampling, 'gradient', 'gradient'], 'offset'));
  }
  return IS_WHOLE && operation === 'SampleBaseClampToEdge' ? when(filters && dimension === '2d', sampling) : undefined;
}

function checkRange(operand: Operand, role: Wording, low: number, high: number): void {
  const isOutside = requireStage(operand, CONST).values!.some((value) => value < low || value > high);
  if (isOutside) fail(`the ${role} must be from ${low} to ${high}`, operand.span);
}

/** Gives `undefined` if no texture built-in has this name. */
function textureCall(context: Context, name: string, operands: readonly Operand[], span: Span): Operand | undefined {
  // The lean front end gives up at any other name either way.
  if (IS_WHOLE && !BUILTIN.test(name)) return undefined;
  const operation = name.slice('texture'.length) as Operation;
  const mismatch = (): never => noOverload(name, operands, span);
  const texture = operands[operation === 'Gather' ? 1 : 0]?.type;
  if (texture?.form !== 'texture') return mismatch();
  const roles = rolesOf(operation, texture, operands.length);
  if (roles?.length !== operands.length) return mismatch();

  const axes = Number(texture.dimension[0]);
  const perAxis = (kind: Kind): WgslType => (axes > 1 ? vectorType(kind, axes) : scalarType(kind));
  const samples = roles.includes('sampler');
  const texel = vectorType<Kind>(texture.kind, 4);
  const args = operands.map((operand, i) => {
    const role = roles[i];
    const whole = kindOf(operand.type) === 'u32' ? U32 : I32;
    const types: Record<Role, WgslType> = {
      texture,
      sampler: { form: 'sampler' },
      coords: perAxis(samples ? 'f32' : whole.kind),
      gradient: perAxis('f32'),
      offset: perAxis('i32'),
      level: samples ? F32 : whole,
      layer: whole,
      component: whole,
      value: texel,
    };
    // `convert` would reject it too, but in other words.
    if (IS_WHOLE && !converts(operand.type, types[role])) mismatch();
    if (role === 'offset') checkRange(operand, role, -8, 7);
    if (role === 'component') checkRange(operand, role, 0, 3);
    return convert(context, operand, types[role]);
  });

  if (IS_WHOLE && (operation === 'SampleGrad' || operation === 'SampleBaseClampToEdge'))
    return sampleByLevel(context, args, roles, span);
  const result =
    operation === 'Store' ? VOID : operation === 'Dimensions' ? perAxis('u32') : roles.length > 1 ? texel : U32;
  return context.emit(
    { op: 'texture', operation: operation as TextureOperation, roles: roles as TextureRole[] },
    args.map(nodeOf),
    span,
    result,
  );
}

function sampleByLevel(context: Context, args: readonly Operand[], roles: readonly Role[], span: Span): Operand {
  const apply = (name: BuiltinName, ...operands: Operand[]): Operand => operate(context, name, operands, span);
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

export const textures = { textureCall, textureType };
