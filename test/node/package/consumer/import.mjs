const before = Reflect.ownKeys(globalThis);
await Promise.all([import('downlevel'), import('downlevel/nbody'), import('downlevel/phantom')]);
const newGlobals = Reflect.ownKeys(globalThis).filter((key) => !before.includes(key));
const innerImport = await import('downlevel/dist/index.js').catch((error) => error.code);
console.log(JSON.stringify({ newGlobals: newGlobals.map(String), innerImport }));
