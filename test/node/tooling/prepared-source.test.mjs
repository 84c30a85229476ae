import { expect } from 'chai';
import ts from 'typescript';
import { ENTRIES } from '../../../rollup.config.mjs';
import { prepare } from '../../../scripts/lib/shrink/prepare.mjs';
import { createProgram, hostWith } from '../../../scripts/lib/shrink/program.mjs';

describe('the source, as the build prepares it', function () {
  this.timeout(240_000);
  let program, texts, names;

  before(() => {
    program = createProgram();
    ({ texts, names } = prepare(program, Object.values(ENTRIES)));
  });
  after(() => (program = texts = names = undefined));

  // A property that is renamed in one place and not in another would be missing there.
  it('still passes the type checker', () => {
    const options = {
      ...program.getCompilerOptions(),
      noCheck: false,
      noUnusedLocals: false,
      noUnusedParameters: false,
    };
    const marked = ts.createProgram(program.getRootFileNames(), options, hostWith(texts, options));
    const problems = marked
      .getSemanticDiagnostics()
      .map(({ file, messageText }) => `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
    expect(problems).to.deep.equal([]);
    expect([...texts.values()].join().match(/\w\$\W/g)).to.have.lengthOf.above(10_000);
  });

  // The checker would not miss a property that is optional, or that passes through a value with no type.
  it('both reads and writes each property that it renames', () => {
    // The plugin is built apart, and only tests force wasm's mode.
    const isExcused = ({ file, name }) =>
      file.includes('src/embed/plugin/') || (file.endsWith('wasm/abilities.ts') && name === 'mode');
    expect(names.oneSided.filter((each) => !isExcused(each))).to.deep.equal([]);
  });
});
