import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { generateDocs, REFERENCE_FOLDER } from '../../../scripts/lib/api/index.mjs';
import { filesUnder, inRoot } from './pages.mjs';

const REPORT = 'docs/api-report.txt';

describe('what `npm run docs` writes', () => {
  let files;
  before(async () => (files = await generateDocs()));

  function expectFresh(path, advice) {
    const [saved, fresh] = [readFileSync(inRoot(path), 'utf8'), files.get(path)];
    const only = (text, other, sign) => {
      const others = new Set(other.split('\n'));
      return text.split('\n').flatMap((line) => (others.has(line) ? [] : `${sign} ${line}`));
    };
    const changes = [...only(saved, fresh, '-'), ...only(fresh, saved, '+')];
    expect(saved === fresh, [`${path} is stale. ${advice}`, ...changes].join('\n')).to.equal(true);
  }

  it('reports the public surface as it is', () => {
    expectFresh(REPORT, 'The public surface has changed: if that is meant, run `npm run docs`.');
  });

  it('is the reference that is checked in', () => {
    expect([REPORT, ...filesUnder(REFERENCE_FOLDER)]).to.have.members([...files.keys()]);
    for (const path of filesUnder(REFERENCE_FOLDER)) expectFresh(path, 'Run `npm run docs`.');
  });

  it('lists the values that each entry point really exports', async () => {
    const sections = [...files.get(REPORT).matchAll(/^== (downlevel\S*) ==\n([^]*?)(?=^== )/gm)];
    const { exports } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
    const entries = Object.entries(exports).filter(([path]) => path !== './package.json');
    expect(sections.map(([, specifier]) => specifier)).to.eql(entries.map(([path]) => `downlevel${path.slice(1)}`));
    for (const [, specifier, text] of sections) {
      const listed = [...text.matchAll(/^export (?:function|class|const) (\w+)/gm)].map(([, name]) => name);
      const module = await import(specifier === 'downlevel/plugin' ? '../../../src/embed/plugin/index.js' : specifier);
      expect([...new Set(listed)], specifier).to.have.members(Object.keys(module));
    }
  });
});
