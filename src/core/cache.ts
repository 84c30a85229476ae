/** Keeps the entries that were used most recently. */
export class Cache<Value> extends Map<string, Value> {
  constructor(private readonly capacity: number) {
    super();
  }

  obtain(key: string, make: () => Value): Value {
    const value = this.get(key) ?? make();
    // A Map iterates in order of insertion, so its first key is the one least recently used.
    this.delete(key);
    this.set(key, value);
    if (this.size > this.capacity) this.delete(this.keys().next().value!);
    return value;
  }
}
