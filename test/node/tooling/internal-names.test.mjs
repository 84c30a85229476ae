import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import ts from 'typescript';
import { findInternalNames } from '../../../scripts/lib/shrink/names/index.mjs';
import { makeFolder } from '../package/project.mjs';

// Each program has one name that something else depends on. It is `outer`, unless a pair gives another.
const PROGRAMS = {
  'a result of an export': 'export function f() { return { nested: [{ outer: 1 }] }; }',
  'an argument of a callback': 'export function f(hear: (event: { outer: number }) => void) { hear({ outer: 1 }); }',
  'an option of the platform': ['const options = { once: true }; addEventListener("x", () => {}, options);', 'once'],
  'an option that the types lack':
    'const options = { once: true, outer: 1 }; addEventListener("x", () => {}, options);',
  'a property of the platform that the types lack': '(navigator as Navigator & { outer?: number }).outer;',
  'a property of the platform, seen through a type of ours': [
    'const s: { availWidth: number } = screen; s.availWidth;',
    'availWidth',
  ],
  'the same, through a constraint': [
    'function f<T extends { availTop?: 1; colorDepth: number }>(s: T) { s.colorDepth; } f(screen);',
    'colorDepth',
  ],
  'what is assigned to an object of the platform': 'Object.assign(globalThis.navigator, { outer: 1 });',
  'what is assigned to an error': 'class Ours extends Error {} Object.assign(new Ours(), { outer: 1 });',
  'what is merged with a value that has no type': 'class A {} Object.assign(new A(), JSON.parse(""), { outer: 1 });',
  'what is spread with a value that has no type': 'const all = { outer: 1, ...JSON.parse("") };',
  'a value of a record':
    'const a: Record<string, { outer: 1 }> = {}; export const b: Record<string, { outer: 1 }> = a;',
  'a key that is looked for in a supertype':
    'const ours = { base: 1, outer: 1 }; const has = (x: { base: 1 }) => "outer" in x;',
  "an iterator's method": [
    'const all = { [Symbol.iterator]: () => ({ next: () => ({ done: true }) }) }; [...all];',
    'next',
  ],
  "an iterator's result": ['class All { [Symbol.iterator]() { return { next: () => ({ done: true }) }; } }', 'done'],
  'a callback of a subclass': 'class A extends HTMLElement { outer() {} }',
  'a message': 'const order = { nested: { outer: 1 } }; postMessage(order);',
  "an event's detail": 'new CustomEvent("x", { detail: { outer: 1 } });',
  'parsed data': 'const data: { outer: number } = JSON.parse(""); data.outer;',
  'data behind a type guard':
    'function is(x: unknown): x is { outer: 1 } { return !!x; } const y: unknown = 0; if (is(y)) y.outer;',
  'a key of a record': 'const values = { outer: 1 }; const uniforms: Record<string, number> = values;',
  'a member of a plain value':
    'const params = { outer: 1 }; const all = { params }; const bindings: Record<string, number | object> = { ...all };',
  'a computed key': 'const table = { outer: 1, other: 2 }; const get = (key: keyof typeof table) => table[key];',
  'a key that generic code is given':
    'function get<T>(x: T, key: keyof T) { return x[key]; } const a = { outer: 1 }; get(a, "outer");',
  'a key that generic code lists':
    'function list<T extends object>(x: T) { return Object.keys(x); } const a = { outer: 1 }; list(a);',
  'a key of a table that generic code lists': `
    type Table<T> = { [Key in keyof T]: string };
    const kind: { table: Table<{ outer: 1 }> } = { table: { outer: '' } };
    function list<T>({ table }: { table: Table<T> }) { return Object.keys(table); }`,
  'a key that is listed': 'const table = { outer: 1 }; Object.keys(table);',
  'a key that is looped over': 'const table = { outer: 1 }; for (const key in table) alert(key);',
  'a key that is looked for in any object': 'const ours = { outer: 1 }; const has = (x: object) => "outer" in x;',
  "a property that a list's type drops": `
    const [full, bare] = [[1].map((base) => ({ base, outer: 1 })), [1].map((base) => ({ base }))];
    const list = [...full, ...bare].map((each) => ({ ...each, base: 2 }));
    export const all: { base: number; outer?: number }[] = list;`,
  'a property that a supertype drops, and a copy keeps': `
    const full = { base: 1, outer: 1 };
    const bare: { base: number } = full;
    const copy = { ...bare, more: 1 };
    export const last: { base: number; outer?: number } = copy;`,
  'a property within one that was dropped': `
    const full = { base: 1, nested: { outer: 1 } };
    const bare: { base: number } = full;
    export const last: { base: number; nested?: { outer: number } } = bare;`,
  'an option of the platform that a supertype drops': [
    'const a = { once: true, passive: true }; const b: { passive: boolean } = a; addEventListener("x", () => {}, b);',
    'once',
  ],
  'a property that a supertype drops, and a cast finds again': `
    const full = { base: 1, outer: 1 };
    const bare: { base: number } = full;
    export const last = bare as { base: number; outer: number };`,
  "a module's export": 'import("./library").then((library: { outer(): void }) => library.outer());',
};

describe('the names that the build shortens', () => {
  const library = new Map();

  /** The program is given one name that nothing depends on. */
  function namesIn(source) {
    const folder = makeFolder();
    const entry = join(folder, 'entry.ts');
    writeFileSync(entry, `${source}\nconst own = { inner: 1 }; own.inner; export {};`);
    writeFileSync(join(folder, 'library.ts'), 'export function outer() {}');
    const options = {
      strict: true,
      types: [],
      lib: ['lib.es2021.d.ts', 'lib.dom.d.ts'],
      module: ts.ModuleKind.Preserve,
    };
    const host = ts.createCompilerHost(options);
    const { getSourceFile } = host;
    host.getSourceFile = (path, ...rest) =>
      library.set(path, library.get(path) ?? getSourceFile(path, ...rest)).get(path);
    return findInternalNames(ts.createProgram([entry], options, host), [entry]);
  }

  function internalNames(source) {
    const { families, kept } = namesIn(source);
    return [...families.keys()].filter((name) => !kept.has(name));
  }

  const markedNames = (source) => [...namesIn(source).marks.values()].flat().map(({ node }) => node.text);

  for (const [what, program] of Object.entries(PROGRAMS)) {
    const [source, name = 'outer'] = [program].flat();
    it(`leave out ${what}`, () => expect(markedNames(source)).to.include('inner').and.not.include(name));
  }

  it('include private members, and names that the platform has but the program uses only as its own', () => {
    const source = 'class A { constructor(private width: number) {} private grow() { this.width++; } } new A(1);';
    expect(internalNames(source)).to.have.members(['inner', 'width', 'grow']);
  });

  it('include a name in one type, though another must keep it', () => {
    const { marks } = namesIn('export const a = { both: 1 }; const b = { both: 2 }; b.both;');
    const marked = [...marks.values()].flat().map(({ node }) => node.parent.getText());
    expect(marked).to.include.members(['both: 2', 'b.both']).and.not.include('both: 1');
  });

  it('are listed if they are only read or only written', () => {
    const { oneSided } = namesIn('const a: { read?: 1; written: 1 } = { written: 1 }; a.read;');
    expect(oneSided.map(({ name }) => name)).to.have.members(['read', 'written']);
  });

  // In each program, one object has both `first` and `second`.
  const MEETINGS = {
    'a subclass': 'class A { first = 1; } class B extends A { second = 2; }',
    'a spread': 'const a = { first: 1 }; const b = { ...a, second: 2 };',
    'an assignment': 'const a = { first: 1 }; Object.assign(a, { second: 2 });',
    'an optional property': 'const a = { first: 1, both: 2 }; const b: { both: number; second?: 1 } = a; b.second;',
    'a test for presence': 'const f = (x: { first: 1 } | { second: 2 }) => "first" in x;',
  };
  const areRelated = ({ families }, a, b) => [...families.get(a)].some((family) => families.get(b).has(family));
  for (const [how, source] of Object.entries(MEETINGS)) {
    it(`differ if they meet through ${how}`, () => {
      const names = namesIn(source);
      expect(areRelated(names, 'first', 'second')).to.equal(true);
      expect(areRelated(names, 'first', 'inner')).to.equal(false);
    });
  }
});
