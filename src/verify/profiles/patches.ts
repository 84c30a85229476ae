// Undoable changes to the page's APIs. What the browser lacks is left alone.

/** Calls the method that was wrapped, on the same object, with these arguments or else the caller's. */
export type Proceed<Method> = Method extends (...args: infer Args) => infer Result
  ? (...args: Args | []) => Result
  : never;

type Wrapper<Self, Method> = Method extends (...args: infer Args) => unknown
  ? (self: Self, args: Args, proceed: Proceed<Method>) => unknown
  : never;

type Callable = (this: unknown, ...args: unknown[]) => unknown;

/** A property as it was found, and the changes that lie over it now, oldest first. */
interface Layers {
  readonly found: PropertyDescriptor | undefined;
  readonly changes: Set<Change>;
}

/** `undefined` is a property that does not exist. */
type Change = (below: PropertyDescriptor | undefined) => PropertyDescriptor | undefined;

const layersByOwner = new WeakMap<object, Map<PropertyKey, Layers>>();

function restack(owner: object, name: PropertyKey, { found, changes }: Layers): void {
  const descriptor = [...changes].reduce((below, change) => change(below), found);
  if (descriptor) Object.defineProperty(owner, name, descriptor);
  else Reflect.deleteProperty(owner, name);
}

/** One imitation's changes. Those of several imitations stack, and can be undone in any order. */
export class Patches {
  private readonly undoers: (() => void)[] = [];

  /** Puts `wrapper` in front of a method. */
  wrap<Self extends object, Name extends keyof Self>(
    owner: Self | undefined,
    name: Name,
    wrapper: Wrapper<Self, Self[Name]>,
  ): void {
    this.change(owner, name, (below) => {
      if (!below) return below;
      const value: Callable = function (...args) {
        const proceed = (...others: unknown[]): unknown =>
          Reflect.apply(below.value, this, others.length ? others : args);
        return (wrapper as Callable)(this, args, proceed);
      };
      return { ...below, value };
    });
  }

  /** Changes what reading a property gives. */
  alter<Value>(owner: object | undefined, name: string, alter: (value: Value) => Value): void {
    this.change(owner, name, (below) => {
      if (!below?.get) return below && { ...below, value: alter(below.value) };
      return {
        ...below,
        get(): Value {
          return alter(below.get?.call(this));
        },
      };
    });
  }

  /** Passes the arguments of a function or a constructor through `screen`, which may also throw. */
  screenArguments(owner: object, name: string, screen: (args: unknown[]) => unknown[]): void {
    this.alter<new (...args: unknown[]) => object>(owner, name, (original) => {
      return new Proxy(original, {
        construct: (target, args) => new target(...screen(args)),
        apply: (target, self, args) => Reflect.apply(target, self, screen(args)),
      });
    });
  }

  remove(owner: object | undefined, ...names: string[]): void {
    for (const name of names) this.change(owner, name, () => undefined);
  }

  onUndo(undo: () => void): void {
    this.undoers.push(undo);
  }

  undo(): void {
    for (const undo of this.undoers.splice(0).reverse()) undo();
  }

  private change(owner: object | undefined, name: PropertyKey, change: Change): void {
    if (!owner) return;
    const byName = layersByOwner.get(owner) ?? new Map<PropertyKey, Layers>();
    const layers = byName.get(name) ?? { found: Object.getOwnPropertyDescriptor(owner, name), changes: new Set() };
    layersByOwner.set(owner, byName.set(name, layers));
    layers.changes.add(change);
    restack(owner, name, layers);
    this.onUndo(() => {
      layers.changes.delete(change);
      restack(owner, name, layers);
      if (!layers.changes.size) byName.delete(name);
    });
  }
}

/** A limit or a fault of some device. */
export interface Profile {
  readonly description: string;
  /** The profiles that this one bundles. */
  readonly includes?: readonly string[];
  readonly install?: (patches: Patches) => void;
}
