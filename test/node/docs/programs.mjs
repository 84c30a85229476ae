// Makes programs of a page's snippets, and judges what they print.
import { expect } from 'chai';

const STATED_OUTPUT = /^( *)console\.log\((.*)\); \/\/ (.*)$/gm;

/**
 * Joins a snippet and those that go with it: code that continues it, and text that shows its output. A `console.log` with
 * its output in a comment becomes a call of `stated`.
 */
export function makeProgram(snippets) {
  const [{ place, language, marks }] = snippets;
  const textOf = (isOutput) =>
    snippets
      .filter((snippet) => !!snippet.marks.output === isOutput)
      .map(({ code }) => code)
      .join('');
  const source = textOf(false);
  if (/^ *[)}\]]+; \/\/ /m.test(source))
    throw new Error(`${place}: a call whose output is stated must fit on one line`);
  const name = marks.file?.replace(/\.[jt]s$/, '') ?? snippets[0].name;
  return {
    place,
    marks,
    name,
    source,
    file: `${name}.${marks.node ? 'mjs' : language}`,
    code: source.replace(STATED_OUTPUT, '$1stated($2);'),
    needsEngine: /\bengine\b/.test(source) && !/\b(const|let) engine\b|\(engine\) =>/.test(source),
    stated: [...source.matchAll(STATED_OUTPUT)].map((match) => match[3]),
    output: textOf(true).trimEnd(),
  };
}

export function expectOutput(program, { stated, logged }) {
  expect(stated.join('\n')).to.equal(program.stated.join('\n'));
  if (program.output) expect(logged.join('\n')).to.equal(program.output);
}
