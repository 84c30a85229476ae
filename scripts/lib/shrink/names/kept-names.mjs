import {
  argumentsOf,
  isForeign,
  isLiteralObject,
  isOpen,
  isOurMappedType,
  isOurProperty,
  isOurs,
  isUntyped,
  membersOf,
  objectsOf,
} from './types.mjs';

/** The language looks these up by itself. */
const PROTOCOLS = 'constructor prototype toString valueOf toJSON then next done value return throw length'.split(' ');

/** The property names that must stay as they are, and the ways in which a type makes them so. */
export class KeptNames {
  names = new Set(PROTOCOLS);
  #exposed = new Set();
  #related = new Map();
  #checker;

  constructor(checker) {
    this.#checker = checker;
  }

  #typeOf(symbol) {
    return this.#checker.getTypeOfSymbol(symbol);
  }

  #ownProperties(object) {
    return isForeign(object) ? [] : object.getProperties().filter((each) => !each.declarations || isOurs(each));
  }

  keep(name) {
    this.names.add(name);
  }

  /** Keeps the names in a value of this type. */
  keepKeys(type) {
    for (const object of objectsOf(type)) for (const { name } of this.#ownProperties(object)) this.keep(name);
  }

  /** Keeps every name that can be reached from a value of this type. */
  expose(type) {
    for (const object of objectsOf(type)) {
      if (this.#exposed.has(object)) continue;
      this.#exposed.add(object);
      for (const inner of [...argumentsOf(object), ...(object.aliasTypeArguments ?? [])]) this.expose(inner);
      if (isForeign(object)) continue;
      this.keepKeys(object);
      for (const property of this.#ownProperties(object)) this.expose(this.#typeOf(property));
      for (const index of this.#checker.getIndexInfosOfType(object)) this.expose(index.type);
      for (const signature of [...object.getCallSignatures(), ...object.getConstructSignatures()]) {
        this.expose(signature.getReturnType());
        for (const parameter of signature.parameters) this.expose(this.#typeOf(parameter));
      }
    }
  }

  /** Follows a value of type `from` into a place of type `to`, and keeps the names that are not ours on both sides. */
  relate(from, to) {
    if (from === to || this.#related.get(from)?.has(to)) return;
    this.#related.set(from, (this.#related.get(from) ?? new Set()).add(to));
    const choices = membersOf(to).filter((choice) => objectsOf(choice).length > 0);
    for (const member of membersOf(from)) {
      const sources = objectsOf(member);
      if (sources.length === 0 || choices.includes(member)) continue;
      // Whatever takes a literal without saying what is in it can only go by its names.
      if (isLiteralObject(member) && membersOf(to).some(isUntyped)) this.expose(member);
      const fitting =
        choices.length > 1 ? choices.filter((each) => this.#checker.isTypeAssignableTo(member, each)) : [];
      // The names in a destructuring pattern are uses like any other.
      const targets = (fitting.length > 0 ? fitting : choices).flatMap(objectsOf).filter(({ pattern }) => !pattern);
      for (const target of targets) for (const source of sources) this.#relateObjects(source, target);
    }
  }

  #relateObjects(source, target) {
    this.#relateCalls(source.getCallSignatures()[0], target.getCallSignatures()[0]);
    if (isForeign(source) && isForeign(target)) return this.#relateArguments(source, target);
    // A browser may know more options than the types do.
    if (isLiteralObject(source) && isOpen(target)) this.keepKeys(source);
    if (isOurMappedType(target)) this.keepKeys(target);
    this.#relateRecord(source, target.getStringIndexType());
    this.#relateRecord(target, source.getStringIndexType());
    for (const wanted of target.getProperties()) this.#relateProperty(source, wanted);
  }

  #relateCalls(given, wanted) {
    if (!given || !wanted) return;
    this.relate(given.getReturnType(), wanted.getReturnType());
    for (const [i, parameter] of given.parameters.slice(0, wanted.parameters.length).entries()) {
      this.relate(this.#typeOf(wanted.parameters[i]), this.#typeOf(parameter));
    }
  }

  /** Between two kinds of collection, any type argument may become any other. */
  #relateArguments(source, target) {
    for (const [i, from] of argumentsOf(source).entries()) {
      for (const [j, to] of argumentsOf(target).entries()) {
        if (i === j || source.target !== target.target) this.relate(from, to);
      }
    }
  }

  /** The keys of a record are data, such as the names of a shader's variables. */
  #relateRecord(object, element) {
    if (!element) return;
    this.keepKeys(object);
    for (const property of this.#ownProperties(object)) this.relate(this.#typeOf(property), element);
  }

  #relateProperty(source, wanted) {
    const given = this.#checker.getPropertyOfType(source, wanted.name);
    if (!given) {
      if (!isOpen(source) || !isOurs(wanted)) return;
      this.keep(wanted.name);
      this.expose(this.#typeOf(wanted));
    } else if (isOurs(given) || isOurs(wanted) || !given.declarations || !wanted.declarations) {
      if (!isOurProperty(given) || !isOurProperty(wanted)) this.keep(wanted.name);
      this.relate(this.#typeOf(given), this.#typeOf(wanted));
    }
  }
}
