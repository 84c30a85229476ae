/** Seeded choices. */
export class Dice {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x632be5ab);
  }

  /** 32 random bits. */
  word() {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    return (bits ^ (bits >>> 16)) >>> 0;
  }

  /** A whole number from `low` to `high`, both included. */
  int(low, high) {
    return low + (this.word() % (high - low + 1));
  }

  chance(probability) {
    return this.word() < probability * 2 ** 32;
  }

  pick(items) {
    return items[this.int(0, items.length - 1)];
  }

  /** Calls one of several `[weight, function]` options. A weight of 0 or `false` rules one out. */
  choose(options) {
    let left = (this.word() / 2 ** 32) * options.reduce((total, [weight]) => total + (weight || 0), 0);
    return options.find(([weight]) => (left -= weight || 0) < 0)[1]();
  }

  /** A mix of small numbers, numbers at the edges of the integer types, and any bits at all. */
  words(count) {
    const edges = [0, 1, 31, 32, 0xffff, 2 ** 24 + 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
    return Uint32Array.from({ length: count }, () =>
      this.pick([this.word(), this.word(), this.int(0, 20), this.pick(edges)]),
    );
  }

  permutation(count) {
    const order = Uint32Array.from({ length: count }, (_, i) => i);
    for (let i = count - 1; i > 0; i--) {
      const j = this.int(0, i);
      [order[i], order[j]] = [order[j], order[i]];
    }
    return order;
  }
}
