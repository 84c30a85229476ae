import { expect } from 'chai';
import { range } from '../../cases/data.mjs';
import { runCase } from '../../cases/run-case.mjs';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { halfLayoutCase } from '../../support/half-layouts.mjs';

describe('random layouts with halves', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });
    for (const each of range(40).map(halfLayoutCase)) {
      it(`are copied in parts, with padding and bounds kept, for ${each.name}`, async () => {
        expect(await runCase(context.engine, each), each.wgsl).to.deep.equal([]);
      });
    }
  });
});
