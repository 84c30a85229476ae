// Shows esbuild, which knows nothing of types, which properties to rename: their names get a mark at the end.
import ts from 'typescript';

export const MARK = '$';

/** A parameter that declares a property is marked too, and with it each place where the constructor reads it. */
function readsOf(parameter, checker) {
  const reads = [];
  function visit(node) {
    if (ts.isIdentifier(node) && node.text === parameter.name.text && node !== parameter.name) {
      const symbol = ts.isShorthandPropertyAssignment(node.parent)
        ? checker.getShorthandAssignmentValueSymbol(node.parent)
        : checker.getSymbolAtLocation(node);
      if (symbol?.flags & ts.SymbolFlags.Variable && symbol.valueDeclaration === parameter) reads.push(node);
    }
    ts.forEachChild(node, visit);
  }
  visit(parameter.parent);
  return reads;
}

function isShorthand({ parent }) {
  return ts.isShorthandPropertyAssignment(parent) || (ts.isBindingElement(parent) && !parent.propertyName);
}

/** Gives the text of `file` with each of `keys`, the nodes of some property names, marked. Lines keep their numbers. */
export function markedText(file, keys, checker) {
  const parameters = keys.map(({ parent }) => parent).filter(ts.isParameter);
  const reads = parameters.flatMap((parameter) => readsOf(parameter, checker));
  const marked = (node, among) => node.text + (among.includes(node) ? MARK : '');
  let text = '';
  let copied = 0;
  for (const node of [...new Set([...keys, ...reads])].sort((a, b) => a.pos - b.pos)) {
    text += file.text.slice(copied, node.getStart());
    if (ts.isStringLiteral(node)) text += `'${node.text}${MARK}'`;
    else text += isShorthand(node) ? `${marked(node, keys)}: ${marked(node, reads)}` : node.text + MARK;
    copied = node.end;
  }
  return text + file.text.slice(copied);
}
