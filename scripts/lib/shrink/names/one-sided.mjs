// A property that is only read or only written is dead, or else has uses that the types do not connect with it. Those
// may keep their name while it gets a short one.
import ts from 'typescript';

function rolesOf({ parent }) {
  if (ts.isPropertyAccessExpression(parent) && ts.isAssignmentTarget(parent)) {
    return parent.parent.operatorToken?.kind === ts.SyntaxKind.EqualsToken ? ['write'] : ['read', 'write'];
  }
  if (ts.isPropertyAccessExpression(parent) || ts.isBindingElement(parent) || ts.isBinaryExpression(parent))
    return ['read'];
  // The constructor may read it as a variable.
  if (ts.isParameter(parent)) return ['read', 'write'];
  if (ts.isObjectLiteralElement(parent) && ts.isAssignmentTarget(parent.parent)) return ['read'];
  return parent.initializer || parent.body || ts.isShorthandPropertyAssignment(parent) ? ['write'] : [];
}

/** Gives the `name` of each such property among `uses`, and the `file` of one use. */
export function findOneSided(uses, properties) {
  const found = new Map();
  for (const { node, symbol } of uses) {
    const identity = properties.identityOf(symbol);
    if (!found.has(identity))
      found.set(identity, { name: node.text, file: node.getSourceFile().fileName, roles: new Set() });
    for (const role of rolesOf(node)) found.get(identity).roles.add(role);
  }
  return [...found.values()].filter(({ roles }) => roles.size === 1).map(({ name, file }) => ({ name, file }));
}
