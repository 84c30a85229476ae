import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect } from 'chai';
import { filesUnder, inlineCodeOf, inRoot, PAGES, readPage } from './pages.mjs';
import { checkCommand } from './shell.mjs';

/** As GitHub makes them. */
function anchorsOf({ prose }) {
  const titles = [...prose.matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase());
  const slugs = titles.map((title) => title.replace(/[^\p{L}\p{N}_\- ]/gu, '').replaceAll(' ', '-'));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function linksOf({ path, prose }) {
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([text, target, anchor]) => ({
    text,
    target: target ? posix.join(posix.dirname(path), target) : path,
    anchor,
  }));
}

/** `faultsOf` gives what is wrong on one page. */
async function expectNoFaults(faultsOf) {
  const lists = await Promise.all(
    PAGES.map(async (page) => (await faultsOf(page)).map((fault) => `${page.path}: ${fault}`)),
  );
  expect(lists.flat(), lists.flat().join('\n')).to.have.lengthOf(0);
}

describe('the prose of the docs', () => {
  it('links only to files and headings that exist', () => {
    const isBroken = ({ target, anchor }) =>
      !existsSync(inRoot(target)) || (anchor && !anchorsOf(readPage(target)).includes(anchor));
    return expectNoFaults((page) =>
      linksOf(page)
        .filter(isBroken)
        .map(({ text }) => text),
    );
  });

  it('has each page in the table of the README', () => {
    const listed = linksOf(readPage('README.md')).map(({ target }) => target);
    const pages = PAGES.map(({ path }) => path).filter((path) => posix.dirname(path) === 'docs');
    expect(pages.filter((path) => !listed.includes(path))).to.deep.equal([]);
  });

  it('names only source files and folders that exist', () => {
    const paths = filesUnder('src', 'test', 'scripts', 'bench', 'demo', 'examples').map((path) => `/${path}`);
    const isSource = (code) =>
      /^[\w/.-]+$/.test(code) && /^(src|test|scripts|bench|demo)\/|\w(?<!\.d)\.(ts|mjs)$/.test(code);
    // A page about one part names that part's files from its folder.
    const exists = (code) => paths.some((path) => `${path}/`.includes(`/${code.replace(/\/$/, '')}/`));
    return expectNoFaults((page) => inlineCodeOf(page).filter((code) => isSource(code) && !exists(code)));
  });

  it('names only commands and flags that exist', () => {
    return expectNoFaults(async (page) => {
      const commands = inlineCodeOf(page).filter((code) => /^(\w+=\S+ )*(npm|npx|downlevel) /.test(code));
      const results = await Promise.allSettled(commands.map(checkCommand));
      return results.flatMap(({ reason }) => reason?.message ?? []);
    });
  });
});
