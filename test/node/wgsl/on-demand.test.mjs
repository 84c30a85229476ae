import { expect } from 'chai';
import { printProgram } from '../../../src/ir/print.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { inMain } from './programs.mjs';

describe('the compiler that loads its parts on demand', () => {
  // A query gives a copy of the module that has loaded nothing yet, whatever other tests have compiled.
  const freshCompiler = async (name, download = (loading) => loading) => {
    const { compileOnDemand } = await import(`../../../src/wgsl/on-demand.js?${name}`);
    return (source, options = {}) => compileOnDemand(source, options, download);
  };

  it('gives the same IR for a kernel that needs every part, from the values as they were at the call', async () => {
    const source = inMain('override n: u32; § seed = clamp(n, 1, 9) + textureNumLevels(image); workgroupBarrier();');
    const compile = await freshCompiler('valid');
    const constants = { n: 5 };
    const pending = [compile(source, { constants }), compile(source, { constants })];
    constants.n = 6;
    const expected = printProgram(compileWgsl(source, { constants: { n: 5 } }));
    expect((await Promise.all(pending)).map(printProgram)).to.deep.equal([expected, expected]);
  });

  it('rejects with an error that only a part can find', async () => {
    const compile = await freshCompiler('invalid');
    const error = await compile(inMain('if id > 0 { workgroupBarrier(); }')).catch((reason) => reason);
    expect(error).to.include({ code: 'compile', line: 14 });
  });
});
