import type { Func as IrFunc, Parameter, Triple } from '../../ir/nodes.js';
import { VOID, type Type } from '../../ir/types.js';
import { NEXT } from '../behaviours.js';
import { fail, IS_WHOLE } from '../fault.js';
import { allowAttributes } from '../syntax/statement-parser.js';
import { attributeOf, type Field, type Func } from '../syntax/tree.js';
import { checkValueSize, type Context } from './context.js';
import { entryParameters, workgroupSizeOf } from './entry-points.js';
import { runtimeOf } from './operands.js';
import { statements } from './statements.js';
import { resolveType } from './type-names.js';
import { isConstructible, isHandle, quote } from './types.js';

function fieldType(context: Context, field: Field, isParameter: boolean): Type {
  allowAttributes(field.attributes, []);
  const type = resolveType(context, field.type);
  if (!isConstructible(type) && !(isParameter && (type.form === 'pointer' || isHandle(type)))) {
    fail(`a function cannot ${isParameter ? 'take' : 'return'} ${quote(type)}`, field.type.span);
  }
  checkValueSize(type, field.span);
  return type as Type;
}

/** Checks and lowers a function. Only a compute entry point has a workgroup size. */
export function declareFunction(context: Context, node: Func): { func: IrFunc; workgroupSize?: Triple } {
  const { name, span } = node;
  const isEntry = !!attributeOf(node, 'compute');
  const subgroupSize = IS_WHOLE && attributeOf(node, 'subgroup_size');
  if (subgroupSize) context.needsExtension('subgroup_size_control', '@subgroup_size', subgroupSize.span);
  const allowed = isEntry ? ['compute', 'workgroup_size'] : node.result ? ['must_use'] : [];
  allowAttributes(node.attributes, ['diagnostic', ...allowed]);
  if (isEntry && node.result) fail('a compute entry point cannot return a value', node.result.span);

  const workgroupSize = isEntry ? workgroupSizeOf(context, node) : undefined;
  const parameters = (isEntry ? [] : node.parameters).map((field): Parameter => ({
    op: 'parameter',
    name: field.name,
    type: fieldType(context, field, true),
  }));
  const operands = workgroupSize
    ? entryParameters(context, node, workgroupSize)
    : parameters.map((parameter) => runtimeOf(parameter, span));
  node.parameters.forEach((field, i) => context.meanings.set(field, { is: 'value', operand: operands[i] }));

  const result = node.result ? fieldType(context, node.result, false) : VOID;
  const behaviours = statements(context, node.body, { result });
  if (node.result && behaviours & NEXT) fail(`'${name}' can end without returning a value`, span);
  return { func: { name, parameters, result, body: context.block, span }, workgroupSize };
}
