import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';

describe('engine: when more of its code cannot be downloaded', () => {
  let seen;
  before(async () => {
    const register = new URL('../../support/register.mjs', import.meta.url);
    const script = fileURLToPath(new URL('fixtures/offline.mjs', import.meta.url));
    seen = JSON.parse((await promisify(execFile)(process.execPath, [`--import=${register}`, script])).stdout);
  });

  it('refuses a kernel that needs it', () => expect(seen.textures).to.match(/^unavailable: .*Failed to fetch/));

  it('still spoils the outputs of a dispatch that fails late, and stays usable', () => {
    expect([seen.lateFailure, seen.afterwards]).to.eql(['limit: too long', '6']);
  });

  it('gives up at a loss, and names both causes', () => expect(seen.loss).to.match(/^lost: .*lost.*Failed to fetch/));
});
