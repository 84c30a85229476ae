import { readFileSync } from 'node:fs';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { expect } from 'chai';
import { publint } from 'publint';
import { INSTALL_TIMEOUT, tarball } from './project.mjs';

describe('the packed package', () => {
  let bytes;

  before(async function () {
    this.timeout(INSTALL_TIMEOUT);
    bytes = new Uint8Array(readFileSync(await tarball()));
  });

  it('passes publint', async () => {
    const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
    expect(messages).to.deep.equal([]);
  });

  it('passes are-the-types-wrong, as a package of ES modules', async () => {
    const { problems } = await checkPackage(createPackageFromTarballData(bytes));
    expect(problems.filter(({ kind }) => kind !== 'CJSResolvesToESM')).to.deep.equal([]);
  });
});
