// In the browser: gives a snippet what the docs take as given, and runs it.
import { createEngine } from 'downlevel';
import { capturePrinting } from './printing.mjs';

function addElementsFor(code) {
  for (const selector of new Set([...code.matchAll(/querySelector\('([^']+)'\)/g)].map((match) => match[1]))) {
    const element = document.createElement(selector.startsWith('#') ? 'div' : selector);
    element.id = selector.replace('#', '');
    element.style.cssText = 'width: 160px; height: 120px';
    document.body.append(element);
  }
}

export async function runProgram({ name, code, needsEngine }) {
  const tests = [];
  addElementsFor(code);
  Object.assign(globalThis, { createEngine, it: (_title, test) => tests.push(test) });
  if (needsEngine) globalThis.engine = await createEngine();
  return capturePrinting(async () => {
    await import(new URL(`${name}.js`, location.href).href);
    for (const test of tests) await test();
  });
}
