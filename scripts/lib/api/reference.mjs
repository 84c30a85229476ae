// The reference: a page of Markdown for each entry point, from its declarations and their comments.

const NOTICE = '<!-- Written by `npm run docs`. Edit the doc comments in src/ instead. -->';
const UNSTABLE = 'It is for people, and its shape is [outside the contract](../api.md#what-is-promised).';

/** The page that explains each entry point. */
const GUIDES = {
  downlevel: 'api.md',
  'downlevel/elements': 'elements.md',
  'downlevel/nbody': 'nbody.md',
  'downlevel/nbody/csv': 'nbody.md#csv',
  'downlevel/phantom': 'phantom.md',
  'downlevel/plugin': 'bundlers.md#the-plugin',
  'downlevel/primitives': 'primitives.md',
  'downlevel/testing': 'test-runners.md',
};

const pageOf = (specifier) => `${specifier.replace('downlevel/', '').replace('/', '-')}.md`;
const inlineCode = (code) => (code.includes('`') ? `\`\` ${code} \`\`` : `\`${code}\``);

function linkTo({ name, specifier }, from) {
  return `[\`${name}\`](${specifier === from ? '' : pageOf(specifier)}#${name.toLowerCase()})`;
}

function printItem({ name, specifier, unstable, heads, members, uses }) {
  // The heading says all that a bare `interface Name` would.
  const printHead = ({ code, comment }) => [
    code === `interface ${name}` ? '' : `\`\`\`ts generated\n${code}${members.length ? ' {}' : ''}\n\`\`\``,
    comment,
  ];
  return [
    `### \`${name}\``,
    ...heads.flatMap(printHead),
    unstable ? UNSTABLE : '',
    members.map(({ code, comment }) => `- ${inlineCode(code)}<br>\n  ${comment}`).join('\n'),
    uses.length ? `See ${uses.map((item) => linkTo(item, specifier)).join(', ')}.` : '',
  ];
}

function printPage({ specifier, items }) {
  if (!GUIDES[specifier]) throw new Error(`${specifier} has no guide: name one in scripts/lib/api/reference.mjs`);
  const group = (title, introduction, chosen) => {
    const links = chosen.length > 3 ? chosen.map((item) => linkTo(item, specifier)).join(' · ') : '';
    return chosen.length ? [`## ${title}`, introduction, links, ...chosen.flatMap(printItem)] : [];
  };
  const values = items.filter(({ exported, isValue }) => exported && isValue);
  const types = items.filter(({ exported, isValue }) => exported && !isValue);
  const others = items.filter(({ exported }) => !exported);
  return [
    `# \`${specifier}\``,
    `[The guide](../${GUIDES[specifier]}) explains how to use these. [All entry points](README.md).`,
    ...group('Values', '', values),
    ...group('Types', '', types),
    ...group('Supporting types', 'These are not exported, and their names may change.', others),
  ];
}

function printIndex(entries) {
  const rows = entries.map(({ specifier, items }) => {
    const values = items.filter(({ exported, isValue }) => exported && isValue).map((item) => linkTo(item));
    return `- [\`${specifier}\`](${pageOf(specifier)}): ${values.join(', ') || 'only types'}`;
  });
  return ['# API reference', rows.join('\n'), 'See also [what is promised](../api.md#what-is-promised).'];
}

/** Gives each page's text, by its name. */
export function printReference({ entries }) {
  const pages = [
    ['README.md', printIndex(entries)],
    ...entries.map((entry) => [pageOf(entry.specifier), printPage(entry)]),
  ];
  return pages.map(([name, parts]) => [name, `${[NOTICE, ...parts].filter(Boolean).join('\n\n')}\n`]);
}
