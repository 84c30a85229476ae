// Reads source for each use of a property name, and for each place where a value changes its type.
import ts from 'typescript';
import {
  isLiteralObject,
  isOpen,
  isOurNode,
  isOurProperty,
  isOurs,
  isUntyped,
  membersOf,
  objectsOf,
} from './types.mjs';

/** These take any object, and do nothing with the names in it. */
const BLIND = /^(Object\.(is|values)|Array\.isArray|ArrayBuffer\.isView|Promise\.reject|Object|String|Number|reject)$/;
/** These read the names of an object, and not of the objects in it. */
const SHALLOW = /^Object\.(keys|entries|defineProperty|getOwnPropertyDescriptor)$/;
const TAKES_ANYTHING = /^(any|unknown|object|\{\})(\[\])?$/;

/** Here, keys often stand for attributes or WGSL variables, and none of the code counts towards a budget. */
const DATA_FILES = /src\/(embed|kernels|testing)\//;

/** An object of the platform, or of a subclass such as an error. */
const isOfPlatform = (type) => isOpen(type) || !!type.getBaseTypes()?.some(isOfPlatform);
const isMember = (node) =>
  ts.isClassElement(node) || ts.isObjectLiteralElement(node) || ts.isParameterPropertyDeclaration(node, node.parent);

/** Tells `kept`, a `KeptNames`, what a file needs. Gives the property names in the file, once for each use. */
export function survey(file, checker, kept) {
  const uses = [];
  const typeAt = (node) => checker.getTypeAtLocation(node);

  function access(name, type) {
    uses.push(name);
    const found = objectsOf(type).flatMap((object) => checker.getPropertyOfType(object, name) ?? []);
    if (found.length === 0 || !found.every(isOurProperty)) kept.keep(name);
  }

  /** As in `object[key]`. */
  function computedKey(key, object) {
    const type = typeAt(key);
    for (const part of membersOf(checker.getBaseConstraintOfType(type) ?? type)) {
      if (part.isStringLiteral()) kept.keep(part.value);
      else if (object && !(part.flags & (ts.TypeFlags.NumberLike | ts.TypeFlags.ESSymbolLike)))
        kept.keepKeys(typeAt(object));
    }
  }

  /** As in `key in object`. A quoted key is renamed too, unless the object might have the short name by chance. */
  function presence({ left: key, right: object }) {
    const isPlain = (type) => isOurs(type.symbol) && !type.getStringIndexType();
    if (ts.isStringLiteral(key) && objectsOf(typeAt(object)).every(isPlain)) access(key.text, typeAt(object));
    else computedKey(key, object);
  }

  function destructuring({ propertyName, name, parent }) {
    const key = propertyName ?? name;
    if (ts.isIdentifier(key)) access(key.text, typeAt(parent));
    else computedKey(key.expression ?? key, parent);
  }

  function member(node) {
    const { name, parent } = node;
    if (ts.isComputedPropertyName(name)) return computedKey(name.expression);
    uses.push(name.text);
    if (!ts.isIdentifier(name) || ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient) kept.keep(name.text);
    if (ts.isObjectLiteralExpression(parent) && DATA_FILES.test(file.fileName)) kept.keep(name.text);
    // `({ a: x } = object)` reads a property.
    if (ts.isObjectLiteralExpression(parent) && ts.isAssignmentTarget(parent)) {
      access(name.text, checker.getTypeOfAssignmentPattern(parent));
    }
  }

  function heritage({ parent, types }) {
    for (const base of types.map(typeAt)) {
      kept.relate(typeAt(parent), base);
      // The platform calls a subclass by names that no type has, such as `connectedCallback`.
      if (isOurs(base.symbol) || base.symbol?.name === 'Error') continue;
      for (const { name } of parent.members) if (name?.text) kept.keep(name.text);
    }
  }

  /** A value that has no type may have come from outside. */
  function flow(node, to) {
    if (isUntyped(typeAt(node))) kept.expose(to);
    else kept.relate(typeAt(node), to);
  }

  function typeGuard({ parameterName, type }, { parameters }) {
    const parameter = parameters.find(({ name }) => name.getText() === parameterName.getText());
    if (parameter && type) flow(parameter, typeAt(type));
  }

  /** The body of a generic function sees only a constraint, and may list the keys of what it is given, or use a string as one. */
  function genericArgument(argument, parameter) {
    const [given, declared] = [typeAt(argument), parameter && typeAt(parameter)];
    if (declared) kept.relate(given, declared);
    const isUnconstrained = (type) => type.isTypeParameter() && objectsOf(type).length === 0;
    if (declared && membersOf(declared).some(isUnconstrained) && isLiteralObject(given)) kept.keepKeys(given);
    const strings = ts.isArrayLiteralExpression(argument) ? argument.elements : [argument];
    for (const { text } of strings.filter(ts.isStringLiteralLike)) kept.keep(text);
  }

  function foreignArgument(argument, parameter, call) {
    const callee = call.expression.getText();
    const type = typeAt(argument);
    if (callee === 'Object.assign') {
      const target = typeAt(call.arguments[0]);
      if (objectsOf(target).some(isOfPlatform)) kept.keepKeys(type);
      else kept.relate(type, target);
    } else if (SHALLOW.test(callee)) kept.keepKeys(type);
    else if (BLIND.test(callee)) return;
    // What takes anything, as `postMessage` does, may read any name in it.
    else if (!parameter || callee === 'CustomEvent' || TAKES_ANYTHING.test(parameter.type?.getText()))
      kept.expose(type);
    if (/^(Object|Reflect)\./.test(callee) && ts.isStringLiteralLike(argument)) kept.keep(argument.text);
  }

  function call(node) {
    const { declaration } = checker.getResolvedSignature(node);
    for (const [i, argument] of (node.arguments ?? []).entries()) {
      const parameter = declaration?.parameters[i] ?? declaration?.parameters.at(-1);
      if (!declaration || !isOurNode(declaration)) foreignArgument(argument, parameter, node);
      else if (declaration.typeParameters ?? declaration.parent.typeParameters) genericArgument(argument, parameter);
    }
  }

  function visit(node) {
    if (ts.isTypePredicateNode(node)) typeGuard(node, node.parent);
    if (ts.isTypeNode(node) || ts.isInterfaceDeclaration(node) || ts.isImportDeclaration(node)) return;
    if (ts.isPropertyAccessExpression(node)) access(node.name.text, typeAt(node.expression));
    else if (ts.isElementAccessExpression(node)) computedKey(node.argumentExpression, node.expression);
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) presence(node);
    else if (ts.isForInStatement(node)) kept.keepKeys(typeAt(node.expression));
    else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
      destructuring(node);
    else if (isMember(node) && node.name) member(node);
    else if (ts.isHeritageClause(node)) heritage(node);
    else if (ts.isAsExpression(node)) flow(node.expression, typeAt(node));
    else if (ts.isCallOrNewExpression(node)) call(node);

    const context = ts.isExpression(node) && !ts.isAsExpression(node.parent) && checker.getContextualType(node);
    if (context) flow(node, context);
    ts.forEachChild(node, visit);
  }

  visit(file);
  return uses;
}
