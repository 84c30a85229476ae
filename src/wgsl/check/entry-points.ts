// What a compute entry point has that other functions lack: a workgroup size, and built-in ids as its parameters.
import type { InputName, Triple, Value } from '../../ir/nodes.js';
import { vectorType, type Type } from '../../ir/types.js';
import { fail, IS_WHOLE } from '../fault.js';
import { allowAttributes } from '../syntax/statement-parser.js';
import { attributeOf, type Field, type Func, type Name, type Struct } from '../syntax/tree.js';
import { construct } from './constructors.js';
import { OVERRIDE, type Context, type Operand } from './context.js';
import { value } from './expressions.js';
import { concretize, requireStage, runtimeOf } from './operands.js';
import { resolveType } from './type-names.js';
import { commonKind, isIntegerScalar, kindOf, quote, sameType, U32, type WgslType } from './types.js';

const INPUTS = [
  'global_invocation_id',
  'local_invocation_id',
  'local_invocation_index',
  'workgroup_id',
  'num_workgroups',
];
const LINEAR_INPUTS = ['global_invocation_index', 'workgroup_index'];
const SUBGROUP_INPUTS = ['subgroup_invocation_id', 'subgroup_size', 'subgroup_id', 'num_subgroups'];

function typeOf(input: string): Type {
  return input.endsWith('index') ? U32 : vectorType('u32', 3);
}

export function workgroupSizeOf(context: Context, func: Func): Triple {
  const { args, span } =
    attributeOf(func, 'workgroup_size') ?? fail("a compute entry point needs '@workgroup_size'", func.span);
  const sizes = args.map((arg) => requireStage(value(context, arg), OVERRIDE));
  if (!sizes.every(({ type }) => isIntegerScalar(type)) || !commonKind(sizes.map(({ type }) => kindOf(type)!))) {
    fail('the sizes of a workgroup must all be i32, or all u32', span);
  }
  const [x, y = 1, z = 1] = sizes.map((size) => {
    const count = Number(concretize(context, size).values![0]);
    if (count < 1) context.badValue(size.stage, 'the size of a workgroup must be at least 1', size.span);
    return count;
  });
  return [x, y, z];
}

/** Gives the values of an entry point's parameters, emitting what it takes to make them. */
export function entryParameters(context: Context, func: Func, workgroupSize: Triple): Operand[] {
  const declared = new Set<string>();
  /** The linear indices use other inputs, which must each stay one node. */
  const inputs: Partial<Record<InputName, Value>> = {};
  const input = (name: InputName): Value => (inputs[name] ??= { op: 'input', name, type: typeOf(name) });

  function builtin(field: Field, type: WgslType): Operand {
    allowAttributes(field.attributes, ['builtin', 'align', 'size']);
    const { args } = attributeOf(field, 'builtin') ?? fail(`'${field.name}' needs '@builtin'`, field.span);
    const { name, span } = args[0] as Name;
    if (IS_WHOLE && SUBGROUP_INPUTS.includes(name)) context.needsExtension('subgroups', name, span);
    const isLinear = LINEAR_INPUTS.includes(name);
    if (!(isLinear || INPUTS.includes(name)) || args.length > 1)
      fail(`'${name}' is not an input of compute shaders`, span);
    if (declared.has(name)) fail(`'${name}' is already an input`, span);
    declared.add(name);
    if (!sameType(type, typeOf(name))) fail(`the type of '${name}' must be ${quote(typeOf(name))}`, field.type.span);
    return isLinear
      ? context.part('rarities').linearIndex(context, name, workgroupSize, input, field.span)
      : runtimeOf(input(name as InputName), field.span);
  }

  return func.parameters.map((parameter) => {
    const type = resolveType(context, parameter.type);
    allowAttributes(parameter.attributes, type.form === 'struct' ? [] : ['builtin']);
    if (type.form !== 'struct') return builtin(parameter, type);
    const struct = context.declarations.get(type.name) as Struct;
    const members = struct.members.map((field, i) => builtin(field, type.members[i].type));
    return construct(context, type, members, parameter.span);
  });
}
