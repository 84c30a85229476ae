import { expect } from 'chai';
import { openModule } from '../../../scripts/lib/page.mjs';
import { PROFILES, imitate } from '../../../src/verify/profiles/index.js';

describe('device profiles', () => {
  let opened;
  before(async () => {
    opened = await openModule(new URL('../../support/profiles/controls.mjs', import.meta.url), { onConsole() {} });
  });
  after(() => opened?.close());

  for (const [name, { includes }] of Object.entries(PROFILES)) {
    if (includes) {
      it(`${name} breaks the control of each of its members`, async () => {
        expect(await opened.call('unbrokenMembers', name)).to.deep.equal([]);
      });
    } else {
      it(`${name} breaks its control, until it is undone`, async () => {
        const { results, expected } = await opened.call('runControls', name);
        expect(results).to.deep.equal(expected);
      });
    }
  }

  it('stack, and can be undone in any order and twice', async () => {
    expect(await opened.call('stackAndUnstack')).to.deep.equal({ results: [12348, 3, 2, 2], restored: true });
  });

  it('can be installed where the APIs are missing', () => {
    const names = Object.keys(PROFILES).filter((name) => /^(least-limits|watchdog|webgpu-compatibility)$/.test(name));
    expect(imitate(names)).not.to.throw();
  });

  it('list the valid names beside an unknown one', () => {
    expect(() => imitate('toString'))
      .to.throw(/no profile 'toString'.*old-mali/)
      .with.property('code', 'argument');
  });
});
