import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { findFiles, root } from '../../scripts/lib/paths.mjs';

const PAGES = [join(root, 'README.md'), join(root, 'CONTRIBUTING.md'), ...findFiles([join(root, 'docs')], '.md')];

const proseOf = (page) => readFileSync(page, 'utf8').replace(/```[^]*?```/g, '');
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the docs', () => {
  it('link only to files and headings that exist', () => {
    const broken = PAGES.flatMap((page) =>
      [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        const found = existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
        return found ? [] : [`${relative(root, page)}: ${link}`];
      }),
    );
    expect(broken, broken.join('\n')).to.eql([]);
  });

  const snippets = readFileSync(PAGES[0], 'utf8').matchAll(/^## (.*)\n(?:(?!## |```).*\n)*```js\n([^]*?)```/gm);
  for (const [, task, code] of snippets) {
    it(`show code that works: ${task}`, async () => {
      const args = ['--import=./test/support/register.mjs', '--input-type=module', '--eval', code];
      const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root });
      const promised = [...code.matchAll(/^console\.log.*\/\/ (.*)/gm)].map(([, output]) => `${output}\n`);
      expect(stdout).to.equal(promised.join(''));
    });
  }
});
