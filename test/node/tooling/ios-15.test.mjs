// The package's own build is checked in ../package/install.test.mjs, which has one to hand.
import { expect } from 'chai';
import { buildDemo } from '../../../scripts/lib/demo.mjs';
import { findIos15Offences } from '../../../scripts/lib/ios-15/index.mjs';

const offencesIn = (code) => findIos15Offences(new Map([['/built.js', code]]));

const OFFENDERS = {
  'class A { static { a(); } }': 'static block',
  'await a();': 'top-level await',
  '/(?<!a)b/.test(c);': 'lookbehind',
  'new RegExp(`(?<=${a})b`);': 'lookbehind',
  '/[\\p{L}--a]/v.test(b);': 'flag',
  'import a from "./a.json" with { type: "json" };': 'Parsing error',
  'a.at(b);': 'at()',
  'class A { at() {} } a.at(-1);': 'at()',
  'a?.findLast(b);': 'findLast()',
  'a["toSorted"]();': 'toSorted()',
  'a.with(0, 1);': 'with()',
  'a.union(b);': 'union()',
  'a.keys().map(b);': "iterator's map()",
  'Object.hasOwn(a, b);': 'Object.hasOwn',
  'Promise.withResolvers();': 'Promise.withResolvers',
  'AbortSignal.timeout(1);': 'AbortSignal.timeout',
  'signal.throwIfAborted();': 'throwIfAborted()',
  'crypto.randomUUID();': 'crypto.randomUUID',
  'structuredClone(a);': 'structuredClone',
  'globalThis.structuredClone(a);': 'structuredClone',
  'requestIdleCallback?.(a);': 'requestIdleCallback',
  'a instanceof OffscreenCanvas;': 'OffscreenCanvas',
  'Atomics.load(a, 0);': 'Atomics',
  'new Float16Array(1);': 'Float16Array',
  'a = GPUBufferUsage.STORAGE;': 'GPUBufferUsage',
  'navigator.gpu.requestAdapter();': 'navigator.gpu',
  'if (typeof OffscreenCanvas) a(); new OffscreenCanvas(1, 1);': 'OffscreenCanvas',
  'if (typeof fetch) new OffscreenCanvas(1, 1);': 'OffscreenCanvas',
};

const ALLOWED = [
  'class A { #a = 1; static b = 2; c() { return (this.#a ??= 1n); } }',
  'async function a() { await import("./b.js"); }',
  '/(?<name>a)\\(?<=/u.test(b); c = "a.at(-1)";',
  'a.replaceAll(b, c).flatMap(d); Object.keys(a).map(b); new WeakRef(a); Promise.any(a);',
  'class A { union() {} } a.union(b);',
  'function a(structuredClone) { structuredClone(); }',
  'typeof OffscreenCanvas < "u" && a instanceof OffscreenCanvas;',
  'function a() { if (!("gpu" in navigator)) return; navigator.gpu.requestAdapter(); }',
  'globalThis.scheduler?.yield(); navigator.gpu?.requestAdapter();',
  'a = typeof SharedArrayBuffer; function b() { Atomics.load(c, 0); }',
  'a.findLast ? a.findLast(b) : c;',
  'import "node:fs"; a.at(-1);',
];

describe('the check for iOS 15', () => {
  for (const [code, offence] of Object.entries(OFFENDERS)) {
    it(`catches ${code}`, () => expect(offencesIn(code).join()).to.contain(offence));
  }

  for (const code of ALLOWED) {
    it(`allows ${code}`, () => expect(offencesIn(code)).to.deep.equal([]));
  }

  it('passes the demo, the playground and the device check, with the cases', async () => {
    const files = await buildDemo();
    expect([...files.keys()]).to.include.members(['/main.js', '/check.js', '/playground.js']);
    // CodeMirror tests for these two, too far from their uses for the check to see.
    const guarded = /@codemirror\/(view\S* EditContext|language\S* cancelIdleCallback)$/;
    const offences = findIos15Offences(files).filter((offence) => !guarded.test(offence));
    expect(offences, `\n${offences.join('\n')}\n`).to.have.lengthOf(0);
  });
});
