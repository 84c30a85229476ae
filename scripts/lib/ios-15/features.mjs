// What Safari on iOS 15.0 lacks, from MDN's data.
import { createRequire } from 'node:module';

const { api, javascript } = createRequire(import.meta.url)('@mdn/browser-compat-data');
const VERSION = 15;

function isPresent({ __compat }) {
  const number = (version) => (typeof version === 'string' ? Number(version.replace('≤', '')) : NaN);
  return [__compat.support.safari_ios]
    .flat()
    .some(
      ({ version_added: added, version_removed: removed, flags, prefix, alternative_name: alias }) =>
        number(added) <= VERSION && !(number(removed) <= VERSION) && !flags && !prefix && !alias,
    );
}

const entriesOf = (feature) => Object.entries(feature).filter(([name]) => name !== '__compat');

// The data lists globals such as `structuredClone` beside the interfaces.
const owners = new Map([...entriesOf(api.Window), ...entriesOf(api), ...entriesOf(javascript.builtins)]);

export function hasGlobal(name) {
  return owners.has(name) && isPresent(owners.get(name));
}

export function lacksGlobal(name) {
  // The data leaves out WebGPU's tables of flags, such as `GPUBufferUsage`.
  return owners.has(name) ? !hasGlobal(name) : /^GPU[A-Z]/.test(name);
}

/** For a member of a global, such as `Object.hasOwn` or `navigator.gpu`. */
export function lacksMemberOf(global, name) {
  const owner = owners.get(global[0].toUpperCase() + global.slice(1)) ?? owners.get(global);
  const inherited = /\dArray$/.test(global) ? javascript.builtins.TypedArray[name] : undefined;
  const member = owner?.[`${name}_static`] ?? owner?.[name] ?? inherited;
  return Boolean(member?.__compat) && !isPresent(member);
}

/** The names that only an interface's newer members have. A newer interface is caught where it is obtained. */
function newMembers(interfaces) {
  const members = interfaces
    .filter(([, owner]) => isPresent(owner))
    .flatMap(([, owner]) => entriesOf(owner))
    .filter(([, member]) => member.__compat);
  const old = new Set(members.filter(([, member]) => isPresent(member)).map(([name]) => name));
  return new Set(members.map(([name]) => name).filter((name) => !old.has(name)));
}

/** Members that are new on whatever object has them, such as `findLast`. */
export const NEW_MEMBERS = newMembers([...entriesOf(api), ...entriesOf(javascript.builtins)]);

/** Methods that iterators have gained, most of which arrays always had. */
export const ITERATOR_HELPERS = newMembers([['Iterator', javascript.builtins.Iterator]]);
