import { createRequire } from 'node:module';

const before = Reflect.ownKeys(globalThis);
await import('downlevel/testing');
const { exports } = createRequire(import.meta.url)('downlevel/package.json');
// The plugin needs unplugin, which is not installed here.
const entries = Object.keys(exports).filter((entry) => !['./plugin', './package.json'].includes(entry));
await Promise.all(entries.map((entry) => import(entry.replace('.', 'downlevel'))));
const newGlobals = Reflect.ownKeys(globalThis).filter((key) => !before.includes(key));
const innerImport = await import('downlevel/dist/index.js').catch((error) => error.code);
console.log(JSON.stringify({ newGlobals: newGlobals.map(String), innerImport }));
