import { join } from 'node:path';
import { expect } from 'chai';
import { findIos15Offences } from '../../../scripts/lib/ios-15/index.mjs';
import { readFolder, root } from '../../../scripts/lib/paths.mjs';
import { testInstalled } from './installed.mjs';
import { run, tarball } from './project.mjs';

const TSC = join(root, 'node_modules/typescript/bin/tsc');

describe('the package, from npm pack', () => {
  const project = testInstalled(tarball);

  it('uses nothing that Safari on iOS 15.0 lacks without testing for it', () => {
    const files = readFolder(join(project(), 'node_modules/downlevel/dist'), (path) => !path.endsWith('.d.ts'));
    expect([...files.keys()]).to.include('/index.js');
    const offences = findIos15Offences(files);
    expect(offences, `\n${offences.join('\n')}\n`).to.have.lengthOf(0);
  });

  it('type-checks, its own declarations included', async () => {
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
    expect(await run(project(), process.execPath, TSC, ...flags, 'types.ts')).to.equal('');
  });

  it("types a .wgsl file's bindings, so that wrong ones fail tsc", async () => {
    await run(project(), 'npm', 'exec', '--offline', '--', 'downlevel', 'types', 'step.wgsl');
    const flags = ['--noEmit', '--strict', '--module', 'preserve', '--target', 'es2022', '--skipDefaultLibCheck'];
    expect(await run(project(), process.execPath, TSC, ...flags, 'typed.ts')).to.equal('');
  });
});
