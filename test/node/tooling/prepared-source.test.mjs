import { expect } from 'chai';
import ts from 'typescript';
import { ENTRIES } from '../../../rollup.config.mjs';
import { prepare } from '../../../scripts/lib/shrink/prepare.mjs';
import { createProgram, hostWith } from '../../../scripts/lib/shrink/program.mjs';

describe('the source, as the build prepares it', function () {
  this.timeout(240_000);

  // A property that is renamed in one place and not in another would be missing there.
  it('still passes the type checker', () => {
    const program = createProgram();
    const { texts } = prepare(program, Object.values(ENTRIES));
    const options = { ...program.getCompilerOptions(), noUnusedLocals: false, noUnusedParameters: false };
    const marked = ts.createProgram(program.getRootFileNames(), options, hostWith(texts, options));
    const problems = marked
      .getSemanticDiagnostics()
      .map(({ file, messageText }) => `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
    expect(problems).to.deep.equal([]);
    expect([...texts.values()].join().match(/\w\$\b|\w\$\W/g)).to.have.lengthOf.above(10_000);
  });
});
