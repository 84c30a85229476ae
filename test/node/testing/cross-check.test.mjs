import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { ensureBrowser } from '../../../scripts/lib/find-browser.mjs';
import { root } from '../../../scripts/lib/paths.mjs';
import { assertCrossCheck, crossCheck, CrossCheckError, formatReport } from '../../../src/testing/index.js';
import { floats, PAINT, rejects, SCALE } from '../../support/engine.mjs';
import { DOUBLE, INVALID, PAST_THE_END, RACY } from '../../support/faulty-kernels.mjs';

const ON_CPU = { backends: ['cpu'] };
const over = (wgsl) => ({ wgsl, bindings: { data: floats(1, 2, 3, 4) }, threads: 4 });

describe('crossCheck in Node', () => {
  it('gives the outputs of a kernel, and leaves its inputs alone', async () => {
    const test = over(DOUBLE);
    const { ok, runs } = await crossCheck(test, ON_CPU);
    expect([ok, runs[0].status, runs[0].result]).to.eql([true, 'passed', { data: floats(2, 4, 6, 8) }]);
    expect(runs[0].kernels[0]).to.include({ name: 'main(data)', dispatches: 1, checked: 4, sampled: 1 });
    expect(test.bindings.data).to.eql(floats(1, 2, 3, 4));
  });

  it('takes plain values and textures', async () => {
    const outputs = async (wgsl, bindings, threads) =>
      (await assertCrossCheck({ wgsl, bindings, threads }, ON_CPU)).runs[0].result;
    expect(await outputs(SCALE, { params: { factor: 3 }, input: [1, 2], output: [0, 0] }, 2)).to.eql({
      output: [3, 6],
    });
    const image = { width: 1, height: 1, format: 'rgba8unorm' };
    expect(await outputs(PAINT, { color: [1, 0, 1, 1], image }, 1)).to.eql({ image: Uint8Array.of(255, 0, 255, 255) });
  });

  it('fails a race once, with the report as its message', async () => {
    const error = await assertCrossCheck(over(RACY), ON_CPU).catch((error) => error);
    expect(error).to.be.instanceOf(CrossCheckError);
    expect(error.message).to.match(
      /^Cross-check failed in 1 of 1 run\.\n[^]*error: race in main\(data\), on cpu\n[^]*\^/,
    );
    expect(error.report.runs[0].findings.map(({ kind, line }) => [kind, line])).to.eql([['race', 4]]);
  });

  it('passes with a warning for a read out of bounds', async () => {
    const { runs } = await assertCrossCheck(over(PAST_THE_END), ON_CPU);
    expect(runs[0].findings[0]).to.include({ kind: 'out-of-bounds', severity: 'warning', line: 4 });
  });

  it('says that a kernel with verify: false was not checked', async () => {
    const report = await assertCrossCheck(async (engine) => {
      const data = engine.buffer(floats(1, 2, 3, 4));
      (await engine.kernel(DOUBLE)).dispatch({ data }, { threads: 4 });
      (await engine.kernel(RACY, { verify: false })).dispatch({ data }, { threads: 4 });
    }, ON_CPU);
    expect(formatReport(report)).to.include(
      'warning on cpu\n  kernel(data) was not checked, because it has verify: false',
    );
  });

  it('fails a compile error, an exception, a test that dispatches nothing and a named backend that is absent', async () => {
    const messageOf = async (test, options = ON_CPU) => {
      const { ok, runs } = await crossCheck(test, options);
      expect(ok).to.equal(false);
      return runs[0].findings[0].message;
    };
    expect(await messageOf(over(INVALID))).to.match(/^4:14: /);
    expect(await messageOf(() => expect(1).to.equal(2))).to.equal('expected 1 to equal 2');
    expect(await messageOf(() => {})).to.include('no dispatch');
    expect(await messageOf(over(DOUBLE), { backends: ['webgl2', 'cpu'] })).to.include('webgl2 was asked for');
  });

  it('rejects its own bad arguments', async () => {
    await rejects(crossCheck(DOUBLE), 'argument', /function of an engine/);
    await rejects(crossCheck({ ...over(DOUBLE), workgroups: 1 }), 'argument', /either threads or workgroups/);
    await rejects(crossCheck(over(DOUBLE), { profiles: ['nokia'] }), 'argument', /nokia/);
    await rejects(crossCheck(over(DOUBLE), { backend: 'cpu' }), 'argument', /backends/);
    await rejects(crossCheck(over(DOUBLE), { engine: { verify: false } }), 'argument', /engine.verify/);
  });

  it('runs on WebGPU through Dawn, leaves no global behind, and lets the process end', () => {
    // Chromium's software Vulkan driver stands in for a GPU.
    const driver = [dirname(ensureBrowser()), '/usr/lib/chromium', '/opt/google/chrome']
      .map((folder) => join(folder, 'vk_swiftshader_icd.json'))
      .find(existsSync);
    const script = `
      import { crossCheck } from './src/testing/index.js';
      const { runs } = await crossCheck({ wgsl: ${JSON.stringify(DOUBLE)}, bindings: { data: [1, 2] }, threads: 2 });
      console.log(JSON.stringify({ runs, leaked: 'GPUDevice' in globalThis || !!globalThis.navigator?.gpu }));`;
    const args = ['--import=./test/support/register.mjs', '--input-type=module', '--eval', script];
    // Its folder also has a Vulkan loader, which the system may lack.
    const env = { ...process.env, ...(driver && { VK_ICD_FILENAMES: driver, LD_LIBRARY_PATH: dirname(driver) }) };
    const options = { cwd: root, env, timeout: 30_000, stdio: 'pipe' };
    const { runs, leaked } = JSON.parse(execFileSync(process.execPath, args, options));
    expect(runs[0]).to.deep.include({ backend: 'webgpu', status: 'passed', result: { data: [2, 4] } });
    expect(runs[1]).to.include({ backend: 'webgl2', status: 'skipped' });
    expect(leaked).to.equal(false);
  });
});
