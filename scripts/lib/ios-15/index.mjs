// Finds syntax and APIs that Safari on iOS 15.0 lacks, in built files. Built code has no types, so a method is known by
// its name alone; in the source, the `lib` of tsconfig.json judges the language's own methods by type.
import { SourceMap } from 'node:module';
import { RegExpValidator } from '@eslint-community/regexpp';
import { Linter } from 'eslint';
import { hasGlobal, ITERATOR_HELPERS, lacksGlobal, lacksMemberOf, NEW_MEMBERS } from './features.mjs';
import { isTestedFor, nameOf } from './guards.mjs';

// iOS 15.0 parses this edition, except for the three things that `visitors` looks for.
const EDITION = 2022;
const GLOBAL_OBJECTS = ['globalThis', 'window', 'self'];
// Threads are chosen once, far from the code that runs them, so one test anywhere excuses these. The cases on wasm under
// the profile `iphone-7`, which removes both, show that it is enough.
const SHARED_MEMORY = ['SharedArrayBuffer', 'Atomics'];
const ITERATOR_MAKERS = ['keys', 'values', 'entries', 'matchAll'];

function regExpFault(pattern, flags) {
  let fault;
  const validator = new RegExpValidator({
    ecmaVersion: EDITION,
    onLookaroundAssertionEnter(_, kind) {
      if (kind === 'lookbehind') fault = 'lookbehind in a regular expression';
    },
  });
  try {
    validator.validateFlags(flags);
    validator.validatePattern(pattern, 0, pattern.length, { unicode: flags.includes('u') });
  } catch (error) {
    return error.message;
  }
  return fault;
}

/** A string, or a template with a digit for each of its holes. */
function textOf(node) {
  if (node?.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked).join('1');
  return typeof node?.value === 'string' ? node.value : '';
}

/** `a.at(-1)` is taken for an array's method even where the code has an `at` of its own. */
function isCallWithIndex({ callee, arguments: [first] }) {
  return ['at', 'with'].includes(nameOf(callee)) && typeof (first?.argument ?? first)?.value === 'number';
}

/** `found` gets a node, what is wrong with it and, if other code may excuse it, the name that `excuses` would hold. */
function visitors(sourceCode, found, excuses) {
  const { through } = sourceCode.scopeManager.globalScope;
  const free = [...through, ...sourceCode.scopeManager.globalScope.variables.flatMap(({ references }) => references)];
  const globals = new Set(free.map(({ identifier }) => identifier));
  const isGlobalObject = (node) => globals.has(node) && GLOBAL_OBJECTS.includes(node.name);
  const globalName = (node) => (globals.has(node) || isGlobalObject(node.object) ? nameOf(node) : undefined);
  const use = (node, what, excuse) => isTestedFor(node) || found(node, what, excuse);

  function checkMember(node) {
    const name = nameOf(node);
    const owner = globalName(node.object);
    if (isGlobalObject(node.object)) return lacksGlobal(name) && use(node, name);
    if (lacksGlobal(owner)) return;
    if (hasGlobal(owner)) return lacksMemberOf(owner, name) && use(node, `${owner}.${name}`);
    if (node.parent.callee !== node) return;
    const maker = node.object.type === 'CallExpression' && node.object.callee;
    const isIterator =
      maker?.object && ITERATOR_MAKERS.includes(nameOf(maker)) && globalName(maker.object) !== 'Object';
    if (isIterator && ITERATOR_HELPERS.has(name)) use(node, `an iterator's ${name}()`);
    else if (NEW_MEMBERS.has(name)) use(node, `${name}()`, isCallWithIndex(node.parent) ? undefined : name);
  }

  function checkRegExp(node, pattern, flags) {
    const fault = regExpFault(pattern, flags);
    if (fault) found(node, fault);
  }

  return {
    StaticBlock: (node) => found(node, 'a static block'),
    ':matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)': (node) => found(node, 'top-level await'),
    'Literal[regex]': (node) => checkRegExp(node, node.regex.pattern, node.regex.flags),
    ':matches(NewExpression, CallExpression)[callee.name="RegExp"]': (node) =>
      checkRegExp(node, textOf(node.arguments[0]), textOf(node.arguments[1])),
    // Even `Missing?.x` throws, so only `typeof` is a safe way to name a missing global.
    Identifier: (node) =>
      globals.has(node) &&
      lacksGlobal(node.name) &&
      use(
        node,
        node.name,
        SHARED_MEMORY.find((name) => name === node.name),
      ),
    'UnaryExpression[operator="typeof"][argument.name="SharedArrayBuffer"]': () =>
      SHARED_MEMORY.forEach((name) => excuses.add(name)),
    MemberExpression: checkMember,
    'MethodDefinition, PropertyDefinition, ObjectExpression > Property': ({ key }) => excuses.add(key.name),
    'AssignmentExpression > MemberExpression.left': (node) => excuses.add(nameOf(node)),
  };
}

function placeOf(files, path, { line, column }) {
  const map = files.get(`${path}.map`);
  const entry = map && new SourceMap(JSON.parse(map)).findEntry(line - 1, column);
  return entry?.originalSource ? `${entry.originalSource}:${entry.originalLine + 1}` : `${path}:${line}`;
}

/** Gives a line for each offence in `files`, a map from path to contents. Scripts that import from Node are left out. */
export function findIos15Offences(files) {
  const excuses = new Set();
  const offences = [];
  for (const [path, contents] of files) {
    if (!/\.m?js$/.test(path)) continue;
    const found = (node, what, excuse) => offences.push({ path, start: node.loc.start, what, excuse });
    const isForNode = ({ source }) => source?.value.startsWith('node:');
    const create = ({ sourceCode }) =>
      sourceCode.ast.body.some(isForNode) ? {} : visitors(sourceCode, found, excuses);
    const parseErrors = new Linter().verify(String(contents).replace(/^#!/, '//'), {
      languageOptions: { ecmaVersion: EDITION, sourceType: 'module' },
      linterOptions: { noInlineConfig: true },
      plugins: { ios: { rules: { check: { create } } } },
      rules: { 'ios/check': 'error' },
    });
    for (const error of parseErrors.filter(({ fatal }) => fatal))
      offences.push({ path, start: error, what: error.message });
  }
  return offences
    .filter(({ excuse }) => !excuse || !excuses.has(excuse))
    .map(({ path, start, what }) => `${placeOf(files, path, start)}: ${what}`);
}
