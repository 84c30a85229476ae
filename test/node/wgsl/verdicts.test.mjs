import { expect } from 'chai';
import { validateProgram } from '../../../src/ir/validate.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { cases } from '../../cases/index.mjs';
import { errorOf } from './errors.mjs';
import { invalidPrograms } from './invalid/index.mjs';
import { openTint } from './tint.mjs';
import { validPrograms } from './valid-programs.mjs';

describe("the front end's verdicts, beside Tint's", () => {
  let tint;
  before(async () => (tint = await openTint()));
  after(() => tint.close());

  for (const [topic, programs] of Object.entries(invalidPrograms)) {
    it(`rejects ${programs.length} programs at the same line: ${topic}`, async () => {
      for (const { name, source } of programs) {
        expect(() => compileWgsl(source), name).to.throw();
        expect(errorOf('compile', source).line, name).to.equal((await tint.verdict(source))?.line);
      }
    });
  }

  for (const [topic, programs] of Object.entries(validPrograms)) {
    it(`accepts ${programs.length} programs: ${topic}`, async () => {
      for (const { name, source } of programs) {
        expect(await tint.verdict(source), name).to.equal(undefined);
        expect(() => validateProgram(compileWgsl(source)), name).not.to.throw();
      }
    });
  }

  it('gives valid IR for every conformance case', () => {
    for (const { name, wgsl, steps } of Object.values(cases).flat()) {
      for (const step of steps) expect(() => validateProgram(compileWgsl(wgsl, step)), name).not.to.throw();
    }
  });
});
