import {
  argumentsOf,
  isForeign,
  isLiteralObject,
  isLookUp,
  isOpen,
  isOurMappedType,
  isOurs,
  isUntyped,
  membersOf,
  objectsOf,
} from './types.mjs';
import { Widenings } from './widenings.mjs';

/** Follows values from type to type, and tells a `Properties` what that means for their names. */
export class Flows {
  #exposed = new Set();
  #related = new Map();
  #met = new Set();
  /** The types that are given to `unknown`, and those that are taken from it. */
  #lost = new Set();
  #found = new Set();
  #checker;
  #properties;
  #widenings;

  constructor(checker, properties) {
    this.#checker = checker;
    this.#properties = properties;
    this.#widenings = new Widenings(checker);
  }

  #typeOf(symbol) {
    return this.#checker.getTypeOfSymbol(symbol);
  }

  #ownProperties(object) {
    return isForeign(object) ? [] : object.getProperties().filter((each) => !each.declarations || isOurs(each));
  }

  /** Notes that a value has this type. */
  meet(type) {
    if (this.#met.has(type)) return;
    this.#met.add(type);
    for (const member of membersOf(type)) this.merge([member]);
  }

  /** Notes that one object has the properties of all these types. */
  merge(types) {
    const symbols = types.flatMap(objectsOf).flatMap((object) => this.#ownProperties(object));
    this.#properties.gather(symbols);
    for (const { name } of symbols) this.#properties.unite(symbols.filter((symbol) => symbol.name === name));
  }

  /** Keeps the names in a value of this type. */
  keepKeys(type) {
    for (const object of objectsOf(type)) for (const each of this.#ownProperties(object)) this.#properties.keep(each);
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

  /** A value that has no type may have come from outside, or from any of ours that lost its type. */
  regain(type) {
    this.expose(type);
    // A record or a list of anything, as an argument is while it is checked, asks for no name of ours.
    const isShapeless = (object) => object.getStringIndexType() || argumentsOf(object).some(isUntyped);
    if (!objectsOf(type).every(isShapeless)) this.#found.add(type);
  }

  finish() {
    for (const from of this.#lost) {
      for (const to of this.#found) if (this.#checker.isTypeAssignableTo(from, to)) this.relate(from, to);
    }
    // The value of a regained property may have regained one too.
    for (let known = 0; known < this.#widenings.size;) {
      known = this.#widenings.size;
      for (const [given, wanted] of this.#widenings.regained()) this.#pair(given, wanted);
    }
  }

  /** Notes that a literal takes the properties of other objects, declared or not. */
  spread(types, literal) {
    this.merge([literal, ...types]);
    for (const from of types.flatMap(objectsOf)) for (const to of objectsOf(literal)) this.#widenings.carry(from, to);
  }

  /** Follows a value of type `from` into a place of type `to`. */
  relate(from, to) {
    if (from === to || this.#related.get(from)?.has(to)) return;
    // A function from a key to `Table[Key]` gives the entry that was asked for, and not any other.
    if (isLookUp(from) && isLookUp(to) && from.objectType === to.objectType) return;
    this.#related.set(from, (this.#related.get(from) ?? new Set()).add(to));
    const choices = membersOf(to).filter((choice) => objectsOf(choice).length > 0);
    for (const member of membersOf(from)) {
      const sources = objectsOf(member);
      if (sources.length === 0 || choices.includes(member)) continue;
      if (membersOf(to).some(isUntyped)) this.#lose(member);
      const fitting =
        choices.length > 1 ? choices.filter((each) => this.#checker.isTypeAssignableTo(member, each)) : [];
      // The names in a destructuring pattern are uses like any other.
      const targets = (fitting.length > 0 ? fitting : choices).flatMap(objectsOf).filter(({ pattern }) => !pattern);
      for (const target of targets) for (const source of sources) this.#relateObjects(source, target);
    }
  }

  #lose(type) {
    this.#lost.add(type);
    // Whatever takes a literal without saying what is in it can only go by its names.
    if (isLiteralObject(type)) this.expose(type);
  }

  #relateObjects(source, target) {
    this.#relateCalls(source.getCallSignatures()[0], target.getCallSignatures()[0]);
    if (isForeign(source) && isForeign(target)) return this.#relateArguments(source, target);
    // A browser may know more options than the types do.
    if (isLiteralObject(source) && isOpen(target)) this.keepKeys(source);
    if (isOurMappedType(target)) this.keepKeys(target);
    this.#relateRecord(source, target.getStringIndexType());
    this.#relateRecord(target, source.getStringIndexType());
    const elements = [source, target].map((object) => object.getStringIndexType());
    if (elements.every(Boolean)) this.relate(...elements);
    this.merge([source, target]);
    this.#widenings.follow(source, target);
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
    if (given) return this.#pair(given, wanted);
    if (!isOpen(source) || !isOurs(wanted)) return;
    this.#properties.keep(wanted);
    this.expose(this.#typeOf(wanted));
  }

  #pair(given, wanted) {
    if (!isOurs(given) && !isOurs(wanted) && given.declarations && wanted.declarations) return;
    this.#properties.unite([given, wanted]);
    this.relate(this.#typeOf(given), this.#typeOf(wanted));
  }
}
