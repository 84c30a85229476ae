// Finds the property names that the build may shorten. A name is shortened everywhere or nowhere, so it is enough to
// find those that something else depends on: a user, the platform, a library, or code that has the name as a string.
import ts from 'typescript';

const { ObjectFlags, SymbolFlags, TypeFlags } = ts;

/** The language looks these up by itself. */
const PROTOCOLS = 'constructor prototype toString valueOf toJSON then next done value return throw length'.split(' ');
/** These take any object, and do nothing with the names in it. */
const BLIND = /^(Object\.(is|values)|Array\.isArray|ArrayBuffer\.isView|Promise\.reject|Object|String|Number|reject)$/;
/** These read the names of an object, and not of the objects in it. */
const SHALLOW = /^Object\.(keys|entries|defineProperty|getOwnPropertyDescriptor)$/;

const TAKES_ANYTHING = /^(any|unknown|object|\{\})(\[\])?$/;

const isUntyped = ({ flags }) => flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive);
const membersOf = (type) => (type.isUnion() ? type.types : [type]);
const mayBeKey = ({ parent }) => ts.isCallOrNewExpression(parent) || ts.isArrayLiteralExpression(parent);
const isMember = (node) =>
  (ts.isClassElement(node) ||
    ts.isObjectLiteralElement(node) ||
    ts.isParameterPropertyDeclaration(node, node.parent)) &&
  !!node.name;

class Survey {
  /** How often each name is written. */
  uses = new Map();
  /** Why each name that must stay as it is must do so. */
  kept = new Map(PROTOCOLS.map((name) => [name, 'the language']));
  /** Where the survey has got to. */
  place = '';
  #exposed = new Set();
  #related = new Map();

  constructor(checker, isOurFile) {
    this.checker = checker;
    this.isOurFile = isOurFile;
  }

  keep(name) {
    if (!this.kept.has(name)) this.kept.set(name, this.place);
  }

  isOurs(symbol) {
    const declarations = symbol?.declarations ?? [];
    return (
      declarations.length > 0 &&
      declarations.every((node) => this.isOurFile(node.getSourceFile()) && !ts.findAncestor(node, ts.isModuleBlock))
    );
  }

  /** An export of ours does not count, since Rollup names those. */
  isOurProperty(symbol) {
    return symbol.flags & (SymbolFlags.Property | SymbolFlags.Method | SymbolFlags.Accessor) && this.isOurs(symbol);
  }

  /** The object types that a value of this type may have. */
  objectsOf(type) {
    if (type.flags & TypeFlags.Instantiable) {
      const constraint = this.checker.getBaseConstraintOfType(type);
      return constraint && constraint !== type ? this.objectsOf(constraint) : [];
    }
    if (type.isUnionOrIntersection()) return type.types.flatMap((part) => this.objectsOf(part));
    return type.flags & TypeFlags.Object ? [type] : [];
  }

  /** A class or an interface of the platform or a library. Only its type arguments can hold names of ours. */
  isForeign(type) {
    if (type.objectFlags & (ObjectFlags.Mapped | ObjectFlags.ObjectLiteral)) return false;
    return this.checker.isTupleType(type) || (!!type.symbol && !this.isOurs(type.symbol));
  }

  argumentsOf(type) {
    return type.objectFlags & ObjectFlags.Reference ? this.checker.getTypeArguments(type) : [];
  }

  signaturesOf(type) {
    return [...type.getCallSignatures(), ...type.getConstructSignatures()];
  }

  keepKeys(type) {
    for (const object of this.objectsOf(type)) {
      if (!this.isForeign(object)) for (const { name } of object.getProperties()) this.keep(name);
    }
  }

  /** Keeps every name that can be reached from a value of this type. */
  expose(type) {
    const { checker } = this;
    for (const object of this.objectsOf(type)) {
      if (this.#exposed.has(object)) continue;
      this.#exposed.add(object);
      for (const inner of [...this.argumentsOf(object), ...(object.aliasTypeArguments ?? [])]) this.expose(inner);
      if (this.isForeign(object)) continue;
      for (const property of object.getProperties()) {
        if (property.declarations && !this.isOurs(property)) continue;
        this.keep(property.name);
        this.expose(checker.getTypeOfSymbol(property));
      }
      for (const info of checker.getIndexInfosOfType(object)) this.expose(info.type);
      for (const signature of this.signaturesOf(object)) {
        this.expose(signature.getReturnType());
        for (const parameter of signature.parameters) this.expose(checker.getTypeOfSymbol(parameter));
      }
    }
  }

  /** Follows a value of type `from` into a place of type `to`, keeping the names that only one side knows as ours. */
  relate(from, to) {
    if (from === to || this.#related.get(from)?.has(to)) return;
    this.#related.set(from, (this.#related.get(from) ?? new Set()).add(to));
    const choices = membersOf(to).filter((choice) => this.objectsOf(choice).length);
    for (const member of membersOf(from)) {
      const sources = this.objectsOf(member);
      if (!sources.length || choices.includes(member)) continue;
      // Whatever takes a literal without saying what is in it can only go by its names.
      if (membersOf(to).some(isUntyped) && member.objectFlags & ObjectFlags.ObjectLiteral) this.expose(member);
      const fitting = choices.length > 1 ? choices.filter((each) => this.checker.isTypeAssignableTo(member, each)) : [];
      for (const target of (fitting.length ? fitting : choices).flatMap((each) => this.objectsOf(each))) {
        // A pattern's names are dealt with one by one.
        if (!target.pattern) for (const source of sources) this.relateObjects(source, target);
      }
    }
  }

  /** An expression's value goes to a place of type `to`. If it has no type, it may have come from outside. */
  flow(node, to) {
    const from = this.checker.getTypeAtLocation(node);
    if (isUntyped(from)) this.expose(to);
    else this.relate(from, to);
  }

  relateObjects(source, target) {
    const { checker } = this;
    const typeOf = (symbol) => checker.getTypeOfSymbol(symbol);
    if (this.isForeign(source) && this.isForeign(target)) {
      const isSame = source.target === target.target;
      this.argumentsOf(source).forEach((from, i) =>
        this.argumentsOf(target).forEach((to, j) => (i === j || !isSame) && this.relate(from, to)),
      );
      if (!target.getCallSignatures().length) return;
    }
    for (const [one, other] of [
      [source, target],
      [target, source],
    ]) {
      const record = other.getStringIndexType();
      if (!record || this.isForeign(one)) continue;
      this.keepKeys(one);
      for (const property of one.getProperties()) this.relate(typeOf(property), record);
    }
    for (const wanted of target.getProperties()) {
      const given = checker.getPropertyOfType(source, wanted.name);
      if (
        given ? !this.isOurProperty(given) || !this.isOurProperty(wanted) : this.isOpen(source) && this.isOurs(wanted)
      ) {
        this.keep(wanted.name);
        if (!given) this.expose(typeOf(wanted));
      }
      if (given && (this.isOurs(given) || this.isOurs(wanted))) this.relate(typeOf(given), typeOf(wanted));
    }
    const [given, wanted] = [source, target].map((type) => type.getCallSignatures()[0]);
    if (!given || !wanted) return;
    this.relate(given.getReturnType(), wanted.getReturnType());
    given.parameters.forEach(
      (each, i) => wanted.parameters[i] && this.relate(typeOf(wanted.parameters[i]), typeOf(each)),
    );
  }

  /** An object of the platform may have more than its type says, as `navigator` does. A collection has not. */
  isOpen(type) {
    return this.isForeign(type) && !this.argumentsOf(type).length && type.getProperties().length > 0;
  }

  /** `name` is read from, or written to, a value of type `type`. */
  use(name, type) {
    this.uses.set(name, (this.uses.get(name) ?? 0) + 1);
    if (!type) return;
    const found = this.objectsOf(type).flatMap((object) => this.checker.getPropertyOfType(object, name) ?? []);
    if (!found.length || !found.every((symbol) => this.isOurProperty(symbol))) this.keep(name);
  }

  /** A key that is worked out, as in `object[key]` or `key in object`. */
  computedKey(key, object) {
    const type = this.checker.getTypeAtLocation(key);
    const resolved = this.checker.getBaseConstraintOfType(type) ?? type;
    for (const part of membersOf(resolved)) {
      if (part.isStringLiteral()) this.keep(part.value);
      else if (object && !(part.flags & (TypeFlags.NumberLike | TypeFlags.ESSymbolLike))) {
        this.keepKeys(this.checker.getTypeAtLocation(object));
      }
    }
  }

  call(node) {
    const typeAt = (at) => this.checker.getTypeAtLocation(at);
    const { declaration } = this.checker.getResolvedSignature(node);
    const callee = node.expression.getText();
    if (BLIND.test(callee)) return;
    node.arguments?.forEach((argument, i, [first]) => {
      const parameter = declaration?.parameters[i] ?? declaration?.parameters.at(-1);
      if (declaration && this.isOurFile(declaration.getSourceFile())) {
        // The body of a generic function sees only the constraint.
        if (declaration.typeParameters && parameter) this.relate(typeAt(argument), typeAt(parameter));
      } else if (callee === 'Object.assign') {
        if (this.objectsOf(typeAt(first)).some((type) => this.isOpen(type))) this.keepKeys(typeAt(argument));
        else this.relate(typeAt(argument), typeAt(first));
      } else if (SHALLOW.test(callee)) this.keepKeys(typeAt(argument));
      // What takes anything, as `postMessage` does, may read any name in it.
      else if (!parameter || callee === 'CustomEvent' || TAKES_ANYTHING.test(parameter.type?.getText())) {
        this.expose(typeAt(argument));
      }
    });
  }

  member(node) {
    const { name, parent } = node;
    if (ts.isComputedPropertyName(name)) return this.computedKey(name.expression);
    this.use(name.text);
    const isAmbient = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient;
    if (!ts.isIdentifier(name) || isAmbient) this.keep(name.text);
    // `{ a: x } = object` reads a property.
    if (ts.isObjectLiteralExpression(parent) && ts.isAssignmentTarget(parent)) {
      this.use(name.text, this.checker.getTypeOfAssignmentPattern(parent));
    }
  }

  heritage(clause) {
    const own = this.checker.getTypeAtLocation(clause.parent);
    for (const base of clause.types.map((each) => this.checker.getTypeAtLocation(each))) {
      this.relate(own, base);
      // The platform calls a subclass by names that no type has, such as `connectedCallback`.
      if (!this.isOurs(base.symbol) && base.symbol?.name !== 'Error') {
        for (const { name } of clause.parent.members) if (name?.text) this.keep(name.text);
      }
    }
  }

  visit(node) {
    if (ts.isTypeNode(node) || ts.isInterfaceDeclaration(node) || ts.isImportDeclaration(node)) return;
    const { checker } = this;
    const typeAt = (at) => checker.getTypeAtLocation(at);
    this.place = node;
    if (ts.isPropertyAccessExpression(node)) this.use(node.name.text, typeAt(node.expression));
    else if (ts.isElementAccessExpression(node)) this.computedKey(node.argumentExpression, node.expression);
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      this.computedKey(node.left, node.right);
    } else if (ts.isForInStatement(node)) this.keepKeys(typeAt(node.expression));
    else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      const name = node.propertyName ?? node.name;
      if (ts.isIdentifier(name)) this.use(name.text, typeAt(node.parent));
      else this.computedKey(name.expression ?? name, node.parent);
    } else if (isMember(node)) this.member(node);
    else if (ts.isHeritageClause(node)) this.heritage(node);
    else if (ts.isAsExpression(node)) this.flow(node.expression, typeAt(node));
    else if (ts.isCallExpression(node) || ts.isNewExpression(node)) this.call(node);
    // Generic code may use it as a key.
    else if (ts.isStringLiteralLike(node) && mayBeKey(node)) this.keep(node.text);

    const context = ts.isExpression(node) && !ts.isAsExpression(node.parent) && checker.getContextualType(node);
    if (context) this.flow(node, context);
    ts.forEachChild(node, (child) => this.visit(child));
  }
}

/**
 * Gives `internal`, the names that may be shortened, commonest first, and `kept`, which maps each other name to the node
 * or entry that needs it. `entries` are the paths of the modules whose exports are public.
 */
export function findInternalNames(program, entries) {
  const checker = program.getTypeChecker();
  const survey = new Survey(checker, (file) => !file.isDeclarationFile);
  for (const entry of entries) {
    survey.place = entry;
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      if (symbol.flags & SymbolFlags.Value) survey.expose(checker.getTypeOfSymbol(symbol));
      if (symbol.flags & SymbolFlags.Type) survey.expose(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile) survey.visit(file);
  const { uses, kept } = survey;
  const internal = [...uses.keys()].filter((name) => !kept.has(name)).sort((a, b) => uses.get(b) - uses.get(a));
  return { internal, kept };
}
