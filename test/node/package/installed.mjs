import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { createProject, INSTALL_TIMEOUT, run } from './project.mjs';

/** Installs what `prepareSource` gives, and defines the tests that every way of installing must pass. */
export function testInstalled(prepareSource) {
  let project;

  before(async function () {
    this.timeout(INSTALL_TIMEOUT);
    project = await createProject('test/node/package/consumer', prepareSource());
  });

  it('lets Node exit by itself, though the engine is never destroyed', async () => {
    expect(await run(project, process.execPath, 'exit.mjs')).to.equal('1000000\n');
  });

  it('runs a kernel, test mode, the N-body and the phantom ball in Node', async () => {
    const { added, halfOrbit, centre } = JSON.parse(await run(project, process.execPath, 'use.mjs'));
    expect(added).to.deep.equal([2, 3, 4]);
    [-0.5, 0, 0, 0.5, 0, 0].forEach((value, i) => expect(halfOrbit[i]).to.be.closeTo(value, 1e-3));
    expect(centre).to.deep.equal([255, 80, 40, 255]);
  });

  it('cross-checks a kernel, and says in one line what WebGPU in Node needs', async () => {
    const runs = JSON.parse(await run(project, process.execPath, 'cross-check.mjs'));
    expect(runs[0]).to.include({ status: 'skipped', reason: 'Node needs Dawn: npm install --save-dev webgpu' });
    expect(runs.at(-1)).to.deep.include({ status: 'passed', result: { data: [2, 4] } });
  });

  it('has the command, with the script that it puts into a page', async () => {
    expect(await run(project, 'npm', 'exec', '--offline', '--', 'downlevel', 'check', 'double.wgsl')).to.include(
      '0 errors',
    );
    expect(readdirSync(join(project, 'node_modules/downlevel/dist/cli'))).to.include('agent.js');
  });

  it('adds no global when imported, and hides its inner files', async () => {
    const seen = JSON.parse(await run(project, process.execPath, 'import.mjs'));
    expect(seen).to.deep.equal({ newGlobals: [], innerImport: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
  });

  it('holds only its build, and brings no other package', () => {
    const packages = readdirSync(join(project, 'node_modules')).filter((entry) => !entry.startsWith('.'));
    expect(packages).to.deep.equal(['downlevel']);
    const entries = readdirSync(join(project, 'node_modules/downlevel'));
    expect(entries.filter((entry) => entry !== 'README.md')).to.have.members(['LICENSE', 'dist', 'package.json']);
  });

  return () => project;
}
