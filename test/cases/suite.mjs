import { expect } from 'chai';
import { useEngine } from '../support/backends.mjs';
import { cases } from './index.mjs';
import { runCase } from './run-case.mjs';

/** Defines a test for every case, on engines made with `options`. */
export function describeCases(options) {
  for (const [group, members] of Object.entries(cases)) {
    describe(group, () => {
      const context = useEngine(options);
      for (const testCase of members) {
        it(testCase.name, async () => {
          const differences = await runCase(context.engine, testCase);
          expect(differences, differences.join('; ')).to.have.lengthOf(0);
        });
      }
    });
  }
}
