// Does to the source what takes knowledge of its types. The later steps see only the text that results.
import ts from 'typescript';
import { findInternalNames } from './names/index.mjs';
import { isOurs } from './names/types.mjs';
import { numberTags } from './tags.mjs';

const isPath = (node) =>
  ts.isPropertyAccessExpression(node)
    ? !node.questionDotToken && isPath(node.expression)
    : ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword;

const isConstantName = ({ text }) => /^[A-Z][A-Z\d_]+$/.test(text);

/** Whether a node reads a constant of the platform, such as `gl.TEXTURE_2D`, or one that another module declares. */
function readsConstant(node, checker) {
  if (ts.isPropertyAccessExpression(node)) {
    const symbol = isConstantName(node.name) && isPath(node) && checker.getSymbolAtLocation(node);
    return symbol && !isOurs(symbol);
  }
  const isRead =
    ts.isIdentifier(node) && isConstantName(node) && node !== node.parent.name && !ts.isTypeNode(node.parent);
  return isRead && checker.getSymbolAtLocation(node)?.flags & ts.SymbolFlags.Alias;
}

/** Gives the edits that write such constants as the numbers that they are. */
function numberConstants(file, checker) {
  const edits = [];
  function visit(node) {
    const type = readsConstant(node, checker) && checker.getTypeOfSymbol(checker.getSymbolAtLocation(node));
    if (type && type.isNumberLiteral()) edits.push({ node, text: `(${type.value})` });
    else ts.forEachChild(node, visit);
  }
  visit(file);
  return edits;
}

/** Lines keep their numbers. An edit within another is dropped. */
function edited(file, edits) {
  let result = '';
  let copied = 0;
  for (const { node, text } of edits.toSorted((a, b) => a.node.pos - b.node.pos || b.node.end - a.node.end)) {
    if (node.pos < copied) continue;
    result += file.text.slice(copied, node.getStart()) + text + node.getText().replace(/./g, '');
    copied = node.end;
  }
  return result + file.text.slice(copied);
}

/** Gives `texts`, a map from the path of each source file to its new text, and `names`, from `findInternalNames`. */
export function prepare(program, entries) {
  const { marks, ...names } = findInternalNames(program, entries);
  const checker = program.getTypeChecker();
  const tags = numberTags([...marks.keys()], checker);
  const editsOf = (file) => [...marks.get(file), ...tags.get(file), ...numberConstants(file, checker)];
  return { texts: new Map([...marks.keys()].map((file) => [file.fileName, edited(file, editsOf(file))])), names };
}
