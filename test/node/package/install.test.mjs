// Installs the working tree as a user would, and uses it from a project of its own.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { findIos15Offences } from '../../../scripts/lib/ios-15/index.mjs';
import { readFolder, root } from '../../../scripts/lib/paths.mjs';

const INSTALL_TIMEOUT = 300_000;
const NOT_SOURCE = ['.git', 'node_modules', 'dist', 'build'];

function run(cwd, ...command) {
  const options = { cwd, encoding: 'utf8', timeout: INSTALL_TIMEOUT, shell: process.platform === 'win32' };
  const { status, error, stdout, stderr } = spawnSync(command[0], command.slice(1), options);
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${error ?? stdout + stderr}`);
  return stdout;
}

/** Each turns a copy of the source into something that `npm install` takes. */
const SOURCES = {
  'npm pack'(copy) {
    symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
    run(copy, 'npm', 'pack');
    const tarball = readdirSync(copy).find((name) => name.endsWith('.tgz'));
    return join(copy, tarball);
  },
  'a git URL'(copy) {
    const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
    run(copy, 'git', 'init');
    run(copy, 'git', 'add', '.');
    run(copy, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Copy');
    return `git+${pathToFileURL(copy)}`;
  },
};

for (const [name, prepareSource] of Object.entries(SOURCES)) {
  describe(`the package, from ${name}`, () => {
    let folder;
    let project;

    before(function () {
      this.timeout(INSTALL_TIMEOUT);
      folder = mkdtempSync(join(tmpdir(), 'downlevel-'));
      project = join(folder, 'project');
      const copy = join(folder, 'source');
      mkdirSync(copy);
      for (const entry of readdirSync(root).filter((entry) => !NOT_SOURCE.includes(entry))) {
        cpSync(join(root, entry), join(copy, entry), { recursive: true });
      }
      cpSync(new URL('consumer', import.meta.url), project, { recursive: true });
      writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
      run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', prepareSource(copy));
    });

    after(() => rmSync(folder, { recursive: true, force: true }));

    it('runs a kernel, test mode, the N-body and the phantom ball in Node', () => {
      const { added, halfOrbit, centre } = JSON.parse(run(project, process.execPath, 'use.mjs'));
      expect(added).to.deep.equal([2, 3, 4]);
      [-0.5, 0, 0, 0.5, 0, 0].forEach((value, i) => expect(halfOrbit[i]).to.be.closeTo(value, 1e-3));
      expect(centre).to.deep.equal([255, 80, 40, 255]);
    });

    it('adds no global when imported, and hides its inner files', () => {
      const seen = JSON.parse(run(project, process.execPath, 'import.mjs'));
      expect(seen).to.deep.equal({ newGlobals: [], innerImport: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
    });

    it('holds only its build, and brings no other package', () => {
      const packages = readdirSync(join(project, 'node_modules')).filter((entry) => !entry.startsWith('.'));
      expect(packages).to.deep.equal(['downlevel']);
      const entries = readdirSync(join(project, 'node_modules/downlevel'));
      expect(entries.filter((entry) => entry !== 'README.md')).to.have.members(['LICENSE', 'dist', 'package.json']);
    });

    it('uses nothing that Safari on iOS 15.0 lacks without testing for it', () => {
      const files = readFolder(join(project, 'node_modules/downlevel/dist'), (path) => !path.endsWith('.d.ts'));
      expect([...files.keys()]).to.include('/index.js');
      const offences = findIos15Offences(files);
      expect(offences, `\n${offences.join('\n')}\n`).to.have.lengthOf(0);
    });

    it('type-checks, its own declarations included', () => {
      const tsc = join(root, 'node_modules/typescript/bin/tsc');
      const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
      expect(run(project, process.execPath, tsc, ...flags, 'types.ts')).to.equal('');
    });
  });
}
