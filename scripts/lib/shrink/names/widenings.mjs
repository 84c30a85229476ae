// A value keeps a property that its type has dropped. A later type may declare it again, as optional or through a cast.
import { obtain } from '../obtain.mjs';
import { isLiteralObject } from './types.mjs';

/** The checker gives a literal one type where it stands, and others where it is kept. */
const identityOf = (type) => (isLiteralObject(type) ? type.symbol : type);

export class Widenings {
  /** For each object type, those whose values it is given. */
  #origins = new Map();
  /** Each has a `source` type, and the `wanted` property that it lacks of a `target` that it flows into. */
  #gaps = [];
  #checker;
  /** Grows with each thing that is noted. */
  size = 0;

  constructor(checker) {
    this.#checker = checker;
  }

  /** Notes that a value of type `to` may have all the properties of one of type `from`. */
  carry(from, to) {
    obtain(this.#origins, identityOf(to), () => new Set()).add(from);
    this.size++;
  }

  /** Notes a flow between two object types. */
  follow(source, target) {
    const checker = this.#checker;
    // Every object fits an empty type, which would connect them all.
    if (target.getProperties().length > 0 && checker.isTypeAssignableTo(source, target)) this.carry(source, target);
    for (const wanted of target.getProperties()) {
      if (checker.getPropertyOfType(source, wanted.name)) continue;
      this.#gaps.push({ source, target, wanted });
      this.size++;
    }
  }

  /** Gives pairs of a dropped property and one that it comes back as. */
  *regained() {
    for (const { source, target, wanted } of this.#gaps) {
      const earlier = new Set([source]);
      for (const type of earlier) {
        const given = this.#checker.getPropertyOfType(type, wanted.name);
        if (!given) this.#origins.get(identityOf(type))?.forEach((origin) => earlier.add(origin));
        else if (this.#checker.isTypeAssignableTo(type, target)) yield [given, wanted];
      }
    }
  }
}
