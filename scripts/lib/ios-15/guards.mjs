// Decides whether code tests for a feature before it uses it.

/** The name of a variable, or of the member that an expression picks. */
export function nameOf(node) {
  if (node.type === 'MemberExpression') return node.computed ? node.property.value : node.property.name;
  return node.name;
}

function childrenOf(node) {
  return Object.entries(node)
    .flatMap(([key, value]) => (key === 'parent' ? [] : value))
    .filter((value) => typeof value?.type === 'string');
}

function mentions(node, name) {
  return nameOf(node) === name || node.value === name || childrenOf(node).some((child) => mentions(child, name));
}

function leaves(statement) {
  if (statement.type === 'BlockStatement') return statement.body.some(leaves);
  return statement.type === 'ReturnStatement' || statement.type === 'ThrowStatement';
}

/** The conditions by which `parent` decides whether `child` runs. */
function conditionsOn(child, parent) {
  if (parent.test && parent.test !== child) return [parent.test];
  if (parent.type === 'LogicalExpression' && parent.right === child) return [parent.left];
  if (!Array.isArray(parent.body)) return [];
  const earlier = parent.body.slice(0, parent.body.indexOf(child));
  return earlier.filter(({ type, consequent }) => type === 'IfStatement' && leaves(consequent)).map(({ test }) => test);
}

/** Reading a missing member gives `undefined`, which is harmless until it is called or looked into. */
function isOnlyRead(node) {
  const { parent } = node;
  if (node.type === 'Identifier') return parent.operator === 'typeof';
  const isRelied = [parent.callee, parent.object, parent.superClass].includes(node);
  return parent.optional === true || !(isRelied || (parent.operator === 'instanceof' && parent.right === node));
}

/** Whether `node` is itself a test, or runs only under a condition that names it. */
export function isTestedFor(node) {
  if (isOnlyRead(node)) return true;
  for (let child = node; child.parent; child = child.parent) {
    if (conditionsOn(child, child.parent).some((condition) => mentions(condition, nameOf(node)))) return true;
  }
  return false;
}
