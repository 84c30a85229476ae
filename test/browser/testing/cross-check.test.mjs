import { expect } from 'chai';
import { assertCrossCheck, crossCheck, formatReport } from '../../../src/testing/index.js';
import { backends, forEachBackend } from '../../support/backends.mjs';
import { DOUBLE, LARGE, large } from '../../support/faulty-kernels.mjs';

const over = (wgsl) => ({ wgsl, bindings: { data: [1, 2, 3, 4] }, threads: 4 });

describe('crossCheck in a page', () => {
  it('runs a kernel on every backend', async () => {
    const { runs } = await assertCrossCheck(over(DOUBLE), { backends });
    expect(runs.map(({ backend, result }) => [backend, result.data])).to.eql(
      backends.map((name) => [name, [2, 4, 6, 8]]),
    );
  });

  forEachBackend(
    (backend) => {
      it('finds what a profile breaks, and keeps that from a test that runs beside it', async () => {
        const [report, beside] = await Promise.all([
          crossCheck(over(LARGE), { backends: [backend], profiles: ['large-shaders-wrong', 'no-webgl2'] }),
          crossCheck(over(LARGE), { backends: [backend] }),
        ]);
        expect([report.ok, beside.ok]).to.eql([false, true]);
        expect(report.runs.map(({ status }) => status)).to.eql(['passed', 'failed', 'skipped']);
        expect(report.runs[1].findings).to.have.lengthOf(1);
        expect(report.runs[1].findings[0]).to.include({ kind: 'mismatch', path: 'data[0]', expected: large(1) });
        expect(formatReport(report)).to.include('mismatch in main(data), on webgl2 under large-shaders-wrong');
      });
    },
    ['webgl2'],
  );
});
