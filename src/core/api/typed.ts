// The types that the bundler plugin's declarations are made of. docs/bundlers.md has the details.
import type { Bindings, Constants } from './kernel.js';

type EntryPoints = Record<string, Bindings>;
type Untyped = Wgsl<EntryPoints>;

/** WGSL source that carries the bindings of each entry point, and its overrides. At run time it is a plain string. */
export type Wgsl<Entries extends EntryPoints, Overrides = Constants> = string & {
  readonly '~wgsl': { readonly entryPoints: Entries; readonly overrides: Overrides };
};

/** What a source carries. A plain string, or `any`, allows everything. */
type Carried<Source> = 0 extends 1 & Source ? Untyped : Source extends Wgsl<EntryPoints, unknown> ? Source : Untyped;

export type EntryPointOf<Source> = keyof Carried<Source>['~wgsl']['entryPoints'] & string;

export type OverridesOf<Source> = Carried<Source>['~wgsl']['overrides'];

/** What `dispatch` takes for an entry point of a source: `Kernel<BindingsOf<typeof step>>`. */
export type BindingsOf<Source, EntryPoint = EntryPointOf<Source>> = Carried<Source>['~wgsl']['entryPoints'][EntryPoint &
  EntryPointOf<Source>];

/** An array of `Length` items, or one whose length TypeScript does not know. */
export type List<Item, Length extends number> =
  (readonly [Item, ...Item[]] & { readonly length: Length }) | (readonly Item[] & { readonly 0?: never });

/** A vector, a matrix or an array of scalars. */
export type Numbers<Length extends number> = List<number, Length> | (ArrayBufferView & ArrayLike<number>);
