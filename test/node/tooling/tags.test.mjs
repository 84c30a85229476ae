import { join } from 'node:path';
import { expect } from 'chai';
import ts from 'typescript';
import { hostWith } from '../../../scripts/lib/shrink/program.mjs';
import { numberTags } from '../../../scripts/lib/shrink/tags.mjs';

const PRELUDE = `interface Of<Op> { op: Op } type Item = Of<'load'> | { op: 'store' }; declare const item: Item;\n`;

/** The last line, with each tag as the number that it gets. */
function numbered(line) {
  const [path, options] = [join(import.meta.dirname, 'program.ts'), { lib: ['lib.es2016.d.ts'], types: [] }];
  const program = ts.createProgram([path], options, hostWith(new Map([[path, PRELUDE + line]]), options));
  const file = program.getSourceFile(path);
  const edits = numberTags([file], program.getTypeChecker()).get(file);
  return edits
    .sort((a, b) => b.node.pos - a.node.pos)
    .reduce((all, { node, text }) => all.slice(0, node.getStart()) + text + all.slice(node.end), file.text)
    .split('\n')[1];
}

describe('numbering tags', () => {
  for (const line of [
    "const made: Item = { op: item ? 'load' : item.op };",
    "const is = ({ op }: Item) => op === 'load';",
    "switch (item.op) { case 'load': }",
    "['load'].includes(item.op);",
    "const some: Item['op'][] = ['load'];",
    "const make = (op: Item['op']) => ({ op }); make('load');",
  ]) {
    it(`changes ${line}`, () => expect(numbered(line)).to.equal(line.replace("'load'", '1')));
  }

  it('leaves the same word alone where it is no tag', () => {
    const line = "const other = { name: 'load' }; other.name === 'store';";
    expect(numbered(line)).to.equal(line);
  });

  for (const line of [
    '`a ${item.op}`;',
    "item.op + 's';",
    '({ load: 1, store: 2 })[item.op];',
    '({ name: item.op });',
    'const { op: other } = item;',
    "`a ${item['op']}`;",
  ]) {
    it(`refuses ${line}`, () => expect(() => numbered(line)).to.throw(/program.ts:2: '.*op.*' is built as a number/));
  }
});
