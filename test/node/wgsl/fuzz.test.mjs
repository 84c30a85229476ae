// For a long run: WGSL_FUZZ_RUNS=1000000 WGSL_FUZZ_SEED=2 npm run test:node -- test/node/wgsl/fuzz.test.mjs
import { expect } from 'chai';
import { DownlevelError } from '../../../src/ir/errors.js';
import { validateProgram } from '../../../src/ir/validate.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { cases } from '../../cases/index.mjs';
import { invalidPrograms } from './invalid/index.mjs';
import { createMutator } from './mutate.mjs';
import { validPrograms } from './valid-programs.mjs';

const runs = Number(process.env.WGSL_FUZZ_RUNS ?? 1500);
const seed = Number(process.env.WGSL_FUZZ_SEED ?? 1);

describe('mutated WGSL', () => {
  for (const [name, groups] of Object.entries({ valid: validPrograms, invalid: invalidPrograms, conformance: cases })) {
    it(`gives valid IR or a DownlevelError, starting from the ${name} programs`, () => {
      const sources = Object.values(groups).flatMap((group) => group.map(({ source, wgsl }) => source ?? wgsl));
      const mutant = createMutator(sources, seed);
      let accepted = 0;
      for (let run = 0; run < runs; run++) {
        const source = mutant();
        try {
          validateProgram(compileWgsl(source));
          accepted++;
        } catch (error) {
          if (!(error instanceof DownlevelError)) expect.fail(`${error.stack}\n${source}`);
        }
      }
      expect(accepted).to.be.within(1, runs - 1);
    }).timeout(0);
  }
});
