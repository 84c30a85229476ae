// Does to the source what takes knowledge of its types. The later steps see only the text that results.
import ts from 'typescript';
import { findInternalNames } from './names/index.mjs';
import { isOurs } from './names/types.mjs';

const isPath = (node) =>
  ts.isPropertyAccessExpression(node)
    ? !node.questionDotToken && isPath(node.expression)
    : ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword;

/** Gives the edits that write a constant of the platform, such as `gl.TEXTURE_2D`, as the number that it is. */
function platformConstants(file, checker) {
  const edits = [];
  function visit(node) {
    const mayBe = ts.isPropertyAccessExpression(node) && /^[A-Z][A-Z\d_]+$/.test(node.name.text) && isPath(node);
    const symbol = mayBe && checker.getSymbolAtLocation(node);
    const type = symbol && !isOurs(symbol) && checker.getTypeOfSymbol(symbol);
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
  const editsOf = (file) => [...marks.get(file), ...platformConstants(file, program.getTypeChecker())];
  return { texts: new Map([...marks.keys()].map((file) => [file.fileName, edited(file, editsOf(file))])), names };
}
