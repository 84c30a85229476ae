import { isOurProperty, isOurs } from './types.mjs';

/** The language looks these up by itself, and an array has `at`, which could pass for a short name. */
const PROTOCOLS = 'constructor prototype toString valueOf toJSON then length at'.split(' ');

class Partition {
  #parents = new Map();

  find(item) {
    const parent = this.#parents.get(item);
    if (!parent) return item;
    const root = this.find(parent);
    this.#parents.set(item, root);
    return root;
  }

  join(items) {
    const [first, ...others] = new Set(items.map((item) => this.find(item)));
    for (const other of others) this.#parents.set(other, first);
  }
}

const declarationsOf = (symbols) => symbols.filter(isOurs).flatMap(({ declarations }) => declarations);

/** What is known of the source's properties, each of which is given as one of TypeScript's symbols. */
export class Properties {
  /** These are kept wherever they are used. */
  keptNames = new Set(PROTOCOLS);
  keptSomewhere = new Set();
  #kept = new Set();
  #same = new Partition();
  #families = new Partition();

  /** These are one property at run time, so they need one name. */
  unite(symbols) {
    this.#same.join(declarationsOf(symbols));
    this.#families.join(declarationsOf(symbols));
    const isMixed = symbols.some(isOurProperty) && !symbols.every(isOurProperty);
    if (isMixed || !symbols.every(isOurs)) symbols.forEach((symbol) => this.keep(symbol));
  }

  /** These may be on one object, so they cannot share a name. */
  gather(symbols) {
    this.#families.join(declarationsOf(symbols));
  }

  keep({ name, declarations = [] }) {
    this.keptSomewhere.add(name);
    for (const declaration of declarations) this.#kept.add(declaration);
  }

  /** Gives one value for all the symbols that have been united. */
  identityOf({ declarations }) {
    return this.#same.find(declarations[0]);
  }

  /** Once all is known, gives a function that gives the family of a property, or nothing if it must keep its name. */
  settle() {
    const kept = new Set([...this.#kept].map((declaration) => this.#same.find(declaration)));
    return (symbol) => {
      if (!isOurs(symbol) || this.keptNames.has(symbol.name)) return undefined;
      return kept.has(this.identityOf(symbol)) ? undefined : this.#families.find(symbol.declarations[0]);
    };
  }
}
