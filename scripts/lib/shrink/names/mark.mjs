// Shows the later steps, which know nothing of types, which properties to rename: their names get a mark at the end.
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

/** Gives the edits that mark each of `keys`, the nodes of some property names. An edit is a `node` and its new `text`. */
export function marksOn(keys, checker) {
  const parameters = keys.map(({ parent }) => parent).filter(ts.isParameter);
  const reads = parameters.flatMap((parameter) => readsOf(parameter, checker));
  const marked = (node, among) => node.text + (among.includes(node) ? MARK : '');
  return [...new Set([...keys, ...reads])].map((node) => {
    if (ts.isStringLiteral(node)) return { node, text: `'${node.text}${MARK}'` };
    return { node, text: isShorthand(node) ? `${marked(node, keys)}: ${marked(node, reads)}` : node.text + MARK };
  });
}
