// Runs or checks every fenced block in the docs. One that fits no kind is a failure.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { createEngine } from 'downlevel';
import { REFERENCE_FOLDER } from '../../../scripts/lib/api/index.mjs';
import { runNodeTests } from '../../../scripts/lib/node-tests.mjs';
import { makeFolder } from '../package/project.mjs';
import * as outputs from './outputs.mjs';
import { inRoot, PAGES } from './pages.mjs';
import { expectOutput, makeProgram } from './programs.mjs';
import { checkCommand } from './shell.mjs';
import { openSite } from './site.mjs';
import { typeErrorsIn } from './type-check.mjs';

function kindOf({ place, language, marks }) {
  const words = Object.keys(marks);
  const hasOnly = (...allowed) => words.every((word) => allowed.includes(word));
  if (marks.excerpt) return 'excerpt';
  if (marks['shown-by']) return 'shown';
  // reference.test.mjs checks these against the source.
  if (marks.generated && place.startsWith(REFERENCE_FOLDER)) return 'generated';
  if (language === 'text' && marks.diagram) return 'diagram';
  if ((language === 'text' && marks.output) || (language === 'js' && marks.continued)) return 'sequel';
  if (language === 'js' && marks.suite) return 'suite';
  if (['js', 'ts'].includes(language) && hasOnly('file', 'node')) return 'program';
  if (language === 'wgsl' && hasOnly('file', 'pixel')) return marks.pixel ? 'pixel' : 'wgsl';
  if (['html', 'sh'].includes(language) && hasOnly()) return language;
  return 'unknown';
}

const snippets = PAGES.flatMap((page) => page.snippets);
const ofKind = (...kinds) => snippets.filter((snippet) => kinds.includes(kindOf(snippet)));

const programs = PAGES.flatMap((page) => {
  const chains = [];
  for (const snippet of page.snippets) {
    if (kindOf(snippet) === 'program') chains.push([snippet]);
    if (kindOf(snippet) !== 'sequel') continue;
    if (!chains.length) throw new Error(`${snippet.place} follows no program`);
    chains.at(-1).push(snippet);
  }
  return chains.map(makeProgram);
});

const asElement = ({ code }) => `<downlevel-shader><script type="text/wgsl">${code}</script></downlevel-shader>`;
const documents = [...ofKind('html'), ...ofKind('pixel').map((snippet) => ({ ...snippet, code: asElement(snippet) }))];
const files = ofKind('wgsl', 'pixel').filter(({ marks }) => marks.file);

/** Each run of lines between those that say `// ...` must stand in the file, in order. */
function expectExcerpt({ marks, code }) {
  // Prettier ends a fragment of JSX with a semicolon.
  const tidy = (text) =>
    `\n${text
      .trim()
      .replace(/\s*\n\s*/g, '\n')
      .replace(/>;$/gm, '>')}\n`;
  let rest = tidy(readFileSync(inRoot(marks.excerpt), 'utf8'));
  for (const part of code
    .split(/^ *\/\/ \.\.\.$/m)
    .filter((each) => each.trim())
    .map(tidy)) {
    expect(rest.includes(part), `${marks.excerpt} lacks:${part}`).to.equal(true);
    rest = rest.slice(rest.indexOf(part) + part.length - 1);
  }
}

async function expectPassingSuite({ name, code }) {
  const file = join(makeFolder(), `${name}.test.mjs`);
  const resolve = (specifier) => import.meta.resolve(specifier.replace(/^\.\./, '../..'));
  writeFileSync(file, code.replace(/(?<=from ').*(?=')/g, resolve));
  let output = '';
  const { passed, failed } = await runNodeTests({ files: [file], onOutput: (text) => (output += text) });
  expect(passed > 0 && failed === 0, output).to.equal(true);
}

async function expectShown({ marks, code }) {
  expect((await outputs[marks['shown-by']](makeFolder())).trimEnd()).to.equal(code.trimEnd());
}

async function compile({ code }) {
  const engine = await createEngine({ backend: 'cpu' });
  await engine.kernel(code).finally(() => engine.destroy());
}

describe('the snippets in the docs', () => {
  const folder = makeFolder();
  let site;
  before(async () => (site = await openSite(folder, { programs, files, documents })));
  after(() => site?.close());

  function each(list, title, check) {
    for (const item of list) it(`${item.place} ${title}`, () => check(item));
  }

  it('are all of a kind that is checked', () => {
    expect(
      ofKind('unknown')
        .map(({ place }) => place)
        .join(' '),
    ).to.equal('');
    expect(
      PAGES.filter(({ prose }) => /^[ >]*(```|~~~)/m.test(prose))
        .map(({ path }) => path)
        .join(' '),
    ).to.equal('');
  });

  it('pass tsc, where they are TypeScript', () => {
    expect(
      typeErrorsIn(
        folder,
        programs.filter(({ file }) => file.endsWith('.ts')),
      ),
    ).to.equal('');
  });

  each(programs, 'runs, and prints what it says', async (program) => expectOutput(program, await site.run(program)));
  each(documents, 'draws', (document) => site.load(document));
  each(ofKind('wgsl'), 'compiles', compile);
  each(ofKind('sh'), 'has real commands', ({ code }) => Promise.all(code.split('\n').map(checkCommand)));
  each(ofKind('excerpt'), 'matches its file', expectExcerpt);
  each(ofKind('shown'), 'is real output', expectShown);
  each(ofKind('suite'), 'is a suite that passes', expectPassingSuite);
});
