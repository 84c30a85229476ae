// Writes the tags that tell one kind of node from another as numbers, which compress better than words.
//
// A tag is a string in a property, variable, parameter or type parameter that has one of `TAG_NAMES`. It may only be
// compared, or passed to another such place. The build refuses any other use, and a test has the type checker look for
// a string left over.
import ts from 'typescript';
import { membersOf } from './names/types.mjs';
import { obtain } from './obtain.mjs';

export const TAG_NAMES = ['op', 'form', 'job'];
const LIST_OF_TAGS = RegExp(`\\['(${TAG_NAMES.join('|')})'\\]\\[\\]$`);

const nameOf = (node) => (node?.name ?? node)?.text;
const asTagName = (name) => (TAG_NAMES.includes(name) ? name : undefined);
const isComparison = ({ operatorToken }) => /^[=!]==$/.test(operatorToken?.getText());
const isSearch = (call) => ts.isCallExpression(call) && nameOf(call.expression) === 'includes';

/** Whether the parent of a node has the node's value, or is a list or a union with it in. */
function passesOn(node) {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  return [ts.isParenthesizedExpression, ts.isArrayLiteralExpression, ts.isLiteralTypeNode, ts.isUnionTypeNode].some(
    (test) => test(parent),
  );
}

/** The name of the tag that a place holds, or holds a list of. */
const tagOfPlace = (place) => asTagName(nameOf(place)) ?? LIST_OF_TAGS.exec(place?.type?.getText())?.[1];

/** The name of the tag that a value is given to, or is compared with. */
function tagOfPartner(node, checker) {
  const { parent } = node;
  if (passesOn(node)) return tagOfPartner(parent, checker);
  if (isComparison(parent)) return asTagName(nameOf(node === parent.left ? parent.right : parent.left));
  if (ts.isCaseClause(parent)) return asTagName(nameOf(parent.parent.parent.expression));
  if (isSearch(parent.parent) && node === parent.expression) return asTagName(nameOf(parent.parent.arguments[0]));
  if (ts.isCallOrNewExpression(parent) && parent.arguments?.includes(node)) {
    return tagOfPlace(checker.getResolvedSignature(parent).declaration?.parameters[parent.arguments.indexOf(node)]);
  }
  if (parent.typeArguments?.includes(node)) {
    const [declaration] = checker.getSymbolAtLocation(parent.typeName ?? parent.expression)?.declarations ?? [];
    return asTagName(nameOf(declaration?.typeParameters?.[parent.typeArguments.indexOf(node)])?.toLowerCase());
  }
  return node === parent.initializer || node === parent.type ? tagOfPlace(parent) : undefined;
}

/** The name by which a node reads a value, as in `op`, `node.op`, `node['op']` or `{ op: other }`. */
function nameRead(node) {
  if (ts.isBindingElement(node)) return nameOf(node.propertyName);
  if (ts.isElementAccessExpression(node)) return nameOf(node.argumentExpression);
  const isVariable = ts.isIdentifier(node) && ts.isInExpressionContext(node) && node !== node.parent.name;
  return isVariable || ts.isPropertyAccessExpression(node) ? nameOf(node) : undefined;
}

function readsTag(node, checker) {
  if (!asTagName(nameRead(node))) return false;
  return membersOf(checker.getTypeAtLocation(node)).some((type) => type.isStringLiteral());
}

/** A `TypeError` reports a fault of ours, so its message may have the number. */
function worksAsNumber(node, checker) {
  const { parent } = node;
  if (isComparison(parent) || ts.isSwitchStatement(parent) || isSearch(parent)) return true;
  const error = ts.findAncestor(node, ts.isNewExpression);
  return tagOfPartner(node, checker) === nameRead(node) || nameOf(error?.expression) === 'TypeError';
}

function findTags(file, checker) {
  const tags = [];
  function visit(node) {
    const name = ts.isStringLiteral(node) && tagOfPartner(node, checker);
    if (name) tags.push({ node, name });
    else if (readsTag(node, checker) && !worksAsNumber(node, checker)) {
      const { line } = file.getLineAndCharacterOfPosition(node.getStart());
      throw new Error(`${file.fileName}:${line + 1}: '${node.getText()}' is built as a number, and is no word here.`);
    }
    ts.forEachChild(node, visit);
  }
  ts.forEachChild(file, visit);
  return tags;
}

/** Gives a map from each of `files` to its edits. The commonest tags get one digit, and none gets 0, which is false. */
export function numberTags(files, checker) {
  const edits = new Map(files.map((file) => [file, []]));
  const byName = new Map();
  for (const { node, name } of files.flatMap((file) => findTags(file, checker))) {
    const byValue = obtain(byName, name, () => new Map());
    obtain(byValue, node.text, () => []).push(node);
  }
  for (const byValue of byName.values()) {
    for (const [rank, nodes] of [...byValue.values()].sort((a, b) => b.length - a.length).entries()) {
      for (const node of nodes) edits.get(node.getSourceFile()).push({ node, text: `${rank + 1}` });
    }
  }
  return edits;
}
