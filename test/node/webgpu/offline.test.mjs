import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';

async function outputOf(fixture) {
  const register = new URL('../../support/register.mjs', import.meta.url);
  const script = fileURLToPath(new URL(`fixtures/${fixture}`, import.meta.url));
  return JSON.parse((await promisify(execFile)(process.execPath, [`--import=${register}`, script])).stdout);
}

describe('the WebGPU backend, when a part of it cannot be downloaded', () => {
  let seen;
  before(async () => (seen = await outputOf('offline.mjs')));

  for (const part of [
    'kernel-textures',
    'specialise-calls',
    'as-written',
    'uncounted',
    'loop-splitter',
    'slicer',
    'refusals',
    'folding',
  ]) {
    it(`fails with 'unavailable' what needs ${part}`, () => {
      expect(seen[part]).to.match(new RegExp(`^unavailable: .*Failed to fetch .*${part}`));
    });
  }

  it('still reports a spent budget, and quotes the loop', async () => {
    const { code, message } = await outputOf('offline-budget.mjs');
    expect(code).to.equal('limit');
    expect(message).to.match(/budget of 7 iterations.*\nwhile data\[0] > 0/);
  });

  it('still runs a kernel that needs none, where it was', () => expect(seen.nothing).to.equal('webgpu'));
});
