// The texture built-ins.
import type { Span } from '../../ir/errors.js';
import type { TextureOperation, TextureRole } from '../../ir/nodes.js';
import { scalarType, vectorType, VOID, type TextureType } from '../../ir/types.js';
import { fail, IS_WHOLE, type Wording } from '../fault.js';
import { CONST, type Context, type Operand } from './context.js';
import { convert, nodeOf, requireStage } from './operands.js';
import { noOverload } from './operations.js';
import { textureType } from './texture-types.js';
import { converts, F32, I32, kindOf, U32, type Kind, type WgslType } from './types.js';

const BUILTIN = /^texture(Load|Store|Dimensions|Num|Gather|Sample)/;

type Operation = TextureOperation | 'SampleGrad' | 'SampleBaseClampToEdge';
export type Role = TextureRole | 'gradient';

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
    case 'SampleGrad':
      return when(filters && dimension !== '1d', optional([...sampling, 'gradient', 'gradient'], 'offset'));
    case 'SampleBaseClampToEdge':
      return when(filters && dimension === '2d', sampling);
    default:
      return undefined;
  }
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

  if (operation === 'SampleGrad' || operation === 'SampleBaseClampToEdge') {
    return context.part('rarities').sampleByLevel(context, args, roles, span);
  }
  const result =
    operation === 'Store' ? VOID : operation === 'Dimensions' ? perAxis('u32') : roles.length > 1 ? texel : U32;
  return context.emit({ op: 'texture', operation, roles: roles as TextureRole[] }, args.map(nodeOf), span, result);
}

export const textures = { textureCall, textureType };
