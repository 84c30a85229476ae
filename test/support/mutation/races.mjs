// Races put into a kernel's source. Each function gives every mutant of its kind, as `{ wgsl, change }`.
import { replaceCalls } from '../../../src/verify/profiles/shader-text.js';

const lineAt = (text, offset) => text.slice(0, offset).split('\n').length;

export function withoutOneBarrier(wgsl) {
  return [...wgsl.matchAll(/\b(workgroup|storage|texture)Barrier\(\);/g)].map(({ 0: call, index }) => ({
    wgsl: wgsl.slice(0, index) + wgsl.slice(index + call.length),
    change: `${call} removed from line ${lineAt(wgsl, index)}`,
  }));
}

const UPDATES = {
  Add: 'old + value',
  Sub: 'old - value',
  Max: 'max(old, value)',
  Min: 'min(old, value)',
  And: 'old & value',
  Or: 'old | value',
  Xor: 'old ^ value',
  Exchange: 'value',
};

/** Does what the atomic built-in does, by an ordinary load and store. */
function plainFunction(operation, space, type) {
  const head = `fn plain${operation}(place: ptr<${space}, ${type}${space === 'storage' ? ', read_write' : ''}>`;
  if (operation === 'Load') return `${head}) -> ${type} { return *place; }`;
  if (operation === 'Store') return `${head}, value: ${type}) { *place = value; }`;
  if (operation in UPDATES) {
    return `${head}, value: ${type}) -> ${type} { let old = *place; *place = ${UPDATES[operation]}; return old; }`;
  }
  return `struct Attempt { old_value: ${type}, exchanged: bool }
${head}, wanted: ${type}, value: ${type}) -> Attempt {
  let old = *place;
  if old == wanted { *place = value; }
  return Attempt(old, old == wanted);
}`;
}

/** Where a variable's atomics are declared: in its own type, or in the struct that the type names. */
function findAtomics(wgsl, declaration) {
  const structs = [...wgsl.matchAll(/\bstruct (\w+) \{[^}]*\}/g)];
  const named = structs.filter(([, name]) => declaration[3].match(/\w+/g).includes(name));
  return [declaration, ...named].find(([text]) => text.includes('atomic<'));
}

/** WGSL lets no variable be both atomic and plain, so all the atomics of one variable change together. */
export function withOnePlainVariable(wgsl) {
  return [...wgsl.matchAll(/\bvar<(storage|workgroup)[^>]*> (\w+): ([^;]*);/g)].flatMap((declaration) => {
    const [, space, name] = declaration;
    const [holder] = findAtomics(wgsl, declaration) ?? [];
    if (!holder) return [];
    const [, type] = /atomic<(\w+)>/.exec(holder);
    const aliases = [...wgsl.matchAll(new RegExp(`\\blet (\\w+) = &${name}\\b`, 'g'))].map((match) => match[1]);
    const isOurs = new RegExp(`^(&${[name, ...aliases].join('|')})\\b`);
    const used = new Set();
    const retyped = wgsl.replace(holder, holder.replace(/atomic<(\w+)>/g, '$1'));
    const code = replaceCalls(retyped, 'atomic\\w+', (callee, args) => {
      if (!isOurs.test(args)) return `${callee}(${args})`;
      used.add(callee.slice('atomic'.length));
      return `${callee.replace('atomic', 'plain')}(${args})`;
    });
    const functions = [...used].map((operation) => plainFunction(operation, space, type));
    return [{ wgsl: [code, ...functions].join('\n'), change: `the atomics of '${name}' made plain` }];
  });
}
