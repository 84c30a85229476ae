// Reads source for each use of a property name, and for each place where a value changes its type.
import ts from 'typescript';
import { TAG_NAMES } from '../tags.mjs';
import {
  argumentsOf,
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

/** Tells `flows` and `properties` what a file does. Gives each use of a property: the `node` of its name, and its `symbol`. */
export function survey(file, checker, flows, properties) {
  const uses = [];
  const typeAt = (node) => checker.getTypeAtLocation(node);
  const named = (name, type) => objectsOf(type).flatMap((object) => checker.getPropertyOfType(object, name) ?? []);
  const keepIn = (type, name) => named(name, type).forEach((symbol) => properties.keep(symbol));

  function access(node, type) {
    const found = named(node.text, type);
    if (isUntyped(type)) properties.keptNames.add(node.text);
    if (found.length === 0) return;
    properties.unite(found);
    uses.push({ node, symbol: found[0] });
  }

  /** As in `object[key]`. */
  function computedKey(key, object) {
    const type = typeAt(key);
    for (const part of membersOf(checker.getBaseConstraintOfType(type) ?? type)) {
      if (part.isStringLiteral() && object) keepIn(typeAt(object), part.value);
      else if (part.isStringLiteral()) properties.keptNames.add(part.value);
      else if (object && !(part.flags & (ts.TypeFlags.NumberLike | ts.TypeFlags.ESSymbolLike)))
        flows.keepKeys(typeAt(object));
    }
  }

  /** As in `key in object`. A quoted key is renamed too, unless the object might have the short name by chance. */
  function presence({ left: key, right: object }) {
    const isPlain = (type) => !isOpen(type) && !type.getStringIndexType();
    const objects = objectsOf(typeAt(object));
    flows.merge(objects);
    const isDeclared = ts.isStringLiteral(key) && named(key.text, typeAt(object)).length > 0;
    if (isDeclared && objects.every(isPlain)) return access(key, typeAt(object));
    // The object may be of a subtype that has the key.
    const isAnyObject = (ts.isStringLiteral(key) && !isDeclared) || membersOf(typeAt(object)).some(isUntyped);
    computedKey(key, isAnyObject ? undefined : object);
  }

  function destructuring({ propertyName, name, parent }) {
    const key = propertyName ?? name;
    if (ts.isIdentifier(key)) access(key, typeAt(parent));
    else computedKey(key.expression ?? key, parent);
  }

  function member(node) {
    const { name, parent } = node;
    // The language reads what such a member gives by name, as it does an iterator's `next`.
    if (/^\[Symbol\./.test(name.getText())) flows.expose(typeAt(node));
    if (ts.isComputedPropertyName(name)) return computedKey(name.expression);
    if (ts.isPrivateIdentifier(name)) return;
    const isLiteral = ts.isObjectLiteralExpression(parent);
    // `({ a: x } = object)` reads a property.
    if (isLiteral && ts.isAssignmentTarget(parent)) return access(name, checker.getTypeOfAssignmentPattern(parent));
    const { symbol } = node;
    uses.push({ node: name, symbol });
    const isAmbient = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient;
    const isData = isLiteral && (DATA_FILES.test(file.fileName) || isUntyped(typeAt(parent)));
    if (!ts.isIdentifier(name) || isAmbient || isData) properties.keep(symbol);
    // A class holds its static members, and a later spread may hide a literal's own.
    const siblings = isLiteral ? parent.symbol.members : ts.isClassLike(parent) && parent.symbol.exports;
    if (siblings) properties.gather([...siblings.values()]);
    if (isLiteral) properties.unite([symbol, ...named(name.text, typeAt(parent))]);
  }

  function literal(node) {
    const spreads = node.properties.filter(ts.isSpreadAssignment).map(({ expression }) => typeAt(expression));
    flows.spread(spreads, typeAt(node));
    if (isUntyped(typeAt(node))) for (const spread of spreads) flows.expose(spread);
  }

  /** The type of a choice among values may be that of just one of them. */
  function resultOf(node) {
    const { parent } = node;
    if (ts.isConditionalExpression(parent)) return node !== parent.condition && typeAt(parent);
    if (ts.isBinaryExpression(parent)) {
      const operator = parent.operatorToken.getText();
      return (operator === '??' || operator === '||' || (operator === '&&' && node === parent.right)) && typeAt(parent);
    }
    if (ts.isArrayLiteralExpression(parent))
      return checker.isArrayType(typeAt(parent)) && typeAt(parent).getNumberIndexType();
    const owner = ts.isReturnStatement(parent) && ts.findAncestor(parent, ts.isFunctionLike);
    return owner && !owner.type && checker.getAwaitedType(checker.getSignatureFromDeclaration(owner).getReturnType());
  }

  function heritage({ parent, types }) {
    for (const base of types.map(typeAt)) {
      flows.relate(typeAt(parent), base);
      // The platform calls a subclass by names that no type has, such as `connectedCallback`.
      if (isOurs(base.symbol) || base.symbol?.name === 'Error') continue;
      for (const { symbol } of parent.members) if (symbol) properties.keep(symbol);
    }
  }

  function flow(node, to) {
    if (isUntyped(typeAt(node))) flows.regain(to);
    else flows.relate(typeAt(node), to);
  }

  function typeGuard({ parameterName, type }, { parameters }) {
    const parameter = parameters.find(({ name }) => name.getText() === parameterName.getText());
    if (parameter && type) flow(parameter, typeAt(type));
  }

  /** The body of a generic function sees only a constraint, and may list the keys of what it is given, or use a string as one. */
  function genericArgument(argument, parameter, call, declaration) {
    const [given, declared] = [typeAt(argument), parameter && typeAt(parameter)];
    if (declared) flows.relate(given, declared);
    const isUnconstrained = (type) => type.isTypeParameter() && objectsOf(type).length === 0;
    if (declared && membersOf(declared).some(isUnconstrained) && isLiteralObject(given)) flows.keepKeys(given);
    if (TAG_NAMES.includes(parameter?.name.text)) return;
    const strings = ts.isArrayLiteralExpression(argument) ? argument.elements : [argument];
    const receiver = call.expression.expression
      ? objectsOf(typeAt(call.expression.expression)).flatMap(argumentsOf)
      : [];
    const keyed = (declaration.typeParameters ?? []).flatMap(({ constraint }) => constraint?.type ?? []);
    for (const { text } of strings.filter(ts.isStringLiteralLike)) {
      for (const type of [...[call, ...call.arguments, ...keyed].map(typeAt), ...receiver]) keepIn(type, text);
    }
  }

  function foreignArgument(argument, parameter, call) {
    const callee = call.expression.getText();
    const type = typeAt(argument);
    // What comes back with no type may hold the argument.
    if (isUntyped(typeAt(call))) flows.relate(type, typeAt(call));
    if (callee === 'Object.assign') {
      const target = typeAt(call.arguments[0]);
      if (objectsOf(target).some(isOfPlatform)) flows.keepKeys(type);
      else flows.relate(type, target);
    } else if (SHALLOW.test(callee)) flows.keepKeys(type);
    else if (BLIND.test(callee)) return;
    // What takes anything, as `postMessage` does, may read any name in it.
    else if (!parameter || callee === 'CustomEvent' || TAKES_ANYTHING.test(parameter.type?.getText()))
      flows.expose(type);
    if (/^(Object|Reflect)\./.test(callee) && ts.isStringLiteralLike(argument)) properties.keptNames.add(argument.text);
  }

  function call(node) {
    const { declaration } = checker.getResolvedSignature(node);
    for (const [i, argument] of (node.arguments ?? []).entries()) {
      const parameter = declaration?.parameters[i] ?? declaration?.parameters.at(-1);
      if (!declaration || !isOurNode(declaration)) foreignArgument(argument, parameter, node);
      else if (declaration.typeParameters ?? declaration.parent.typeParameters)
        genericArgument(argument, parameter, node, declaration);
    }
  }

  /** Types are renamed too, so that the compiler can check the result. */
  function visitType(node) {
    const inType = (name, symbol) => symbol && isOurProperty(symbol) && uses.push({ node: name, symbol });
    const keysOf = (object, keys) => {
      for (const { literal } of keys.types ?? [keys])
        if (literal) inType(literal, named(literal.text, typeAt(object))[0]);
    };
    const utility = ts.isTypeReferenceNode(node) || ts.isExpressionWithTypeArguments(node);
    const name = utility && node.typeArguments && (node.typeName ?? node.expression).getText();
    if (ts.isTypePredicateNode(node)) typeGuard(node, node.parent);
    else if (ts.isTypeElement(node) && node.name) inType(node.name, node.symbol);
    else if (ts.isQualifiedName(node)) inType(node.right, checker.getSymbolAtLocation(node.right));
    else if (ts.isIndexedAccessTypeNode(node)) keysOf(node.objectType, node.indexType);
    else if (ts.isIntersectionTypeNode(node)) flows.meet(typeAt(node));
    else if (ts.isInterfaceDeclaration(node)) flows.merge([typeAt(node), ...(typeAt(node).getBaseTypes() ?? [])]);
    else if (name === 'Pick' || name === 'Omit') keysOf(...node.typeArguments);
    else if (name === 'Extract' || name === 'Exclude') flows.merge(node.typeArguments.map(typeAt));
    ts.forEachChild(node, visitType);
  }

  function visit(node) {
    if (ts.isImportDeclaration(node)) return;
    if (ts.isTypeNode(node) || ts.isInterfaceDeclaration(node)) return visitType(node);
    if (ts.isPropertyAccessExpression(node)) access(node.name, typeAt(node.expression));
    else if (ts.isElementAccessExpression(node)) computedKey(node.argumentExpression, node.expression);
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) presence(node);
    else if (ts.isForInStatement(node)) flows.keepKeys(typeAt(node.expression));
    else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
      destructuring(node);
    else if (ts.isObjectLiteralExpression(node)) literal(node);
    else if (isMember(node) && node.name) member(node);
    else if (ts.isHeritageClause(node)) heritage(node);
    else if (ts.isAsExpression(node)) flow(node.expression, typeAt(node));
    else if (ts.isCallOrNewExpression(node)) call(node);

    const context = ts.isExpression(node) && !ts.isAsExpression(node.parent) && checker.getContextualType(node);
    if (context) flow(node, context);
    const result = ts.isExpression(node) && resultOf(node);
    if (result) flows.relate(typeAt(node), result);
    if (ts.isExpression(node) || ts.isClassDeclaration(node)) flows.meet(typeAt(node));
    ts.forEachChild(node, visit);
  }

  visit(file);
  return uses;
}
