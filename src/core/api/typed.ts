// The types that the bundler plugin's declarations are made of. docs/bundlers.md has the details.
import type { Bindings, Constants } from './kernel.js';

/** The bindings of each entry point, by its name. */
type EntryPoints = Record<string, Bindings>;
/** A source that allows any entry point and any bindings. */
type Untyped = Wgsl<EntryPoints>;

/** WGSL source that carries the bindings of each entry point, and its overrides. At run time it is a plain string. */
export type Wgsl<Entries extends EntryPoints, Overrides = Constants> = string & {
  readonly '~wgsl': { readonly entryPoints: Entries; readonly overrides: Overrides };
};

/** What a source carries. A plain string, or `any`, allows everything. */
type Carried<Source> = 0 extends 1 & Source ? Untyped : Source extends Wgsl<EntryPoints, unknown> ? Source : Untyped;

/** The names of a source's entry points. */
export type EntryPointOf<Source> = keyof Carried<Source>['~wgsl']['entryPoints'] & string;

/** What `constants` takes for a source. */
export type OverridesOf<Source> = Carried<Source>['~wgsl']['overrides'];

/** What `dispatch` takes for an entry point of a source: `Kernel<BindingsOf<typeof step>>`. */
export type BindingsOf<Source, EntryPoint = EntryPointOf<Source>> = Carried<Source>['~wgsl']['entryPoints'][EntryPoint &
  EntryPointOf<Source>];

/** In generated declarations: an array of `Length` items, or one whose length TypeScript does not know. */
export type WgslArray<Item, Length extends number> =
  (readonly [Item, ...Item[]] & { readonly length: Length }) | (readonly Item[] & { readonly 0?: never });

/** In generated declarations: a vector, a matrix or an array of `Length` scalars. */
export type WgslNumbers<Length extends number> = WgslArray<number, Length> | (ArrayBufferView & ArrayLike<number>);
