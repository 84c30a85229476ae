import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';

describe('the WebGPU backend, when a part of it cannot be downloaded', () => {
  let seen;
  before(async () => {
    const register = new URL('../../support/register.mjs', import.meta.url);
    const script = fileURLToPath(new URL('fixtures/offline.mjs', import.meta.url));
    seen = JSON.parse((await promisify(execFile)(process.execPath, [`--import=${register}`, script])).stdout);
  });

  for (const part of [
    'kernel-textures',
    'specialise-calls',
    'as-written',
    'loop-watch',
    'loop-splitter',
    'slicer',
    'refusals',
    'folding',
  ]) {
    it(`fails with 'unavailable' what needs ${part}`, () => {
      expect(seen[part]).to.match(new RegExp(`^unavailable: .*Failed to fetch .*${part}`));
    });
  }

  it('still runs a kernel that needs none, where it was', () => expect(seen.nothing).to.equal('webgpu'));
});
