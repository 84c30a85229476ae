/** Commonest first, so that short names add little to what gzip has to tell apart. */
const LETTERS = [...'etnrsiaolcupdmfhgbvywkxTSMEACLPBIRODFNUVWGHzjq$_KYXZJQ'];

/** The shortest names go to the code that most visitors download. */
const WEIGHTS = [
  [/src\/(wgsl|core)\/|src\/ir\/[^/]+$/, 1000],
  [/src\/(backends\/web|ir\/(flat|passes))/, 200],
];

function allShortNames() {
  const rarity = ([first, second]) => LETTERS.indexOf(first) + LETTERS.indexOf(second);
  const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  return [...LETTERS, ...pairs.sort((a, b) => rarity(a) - rarity(b))];
}

/** A name has one short form everywhere. Two names may share it if no family has both. */
export function shortNames(uses, kept) {
  const entries = new Map();
  for (const { node, family, isType } of uses) {
    const entry = entries.get(node.text) ?? { score: 0, families: new Set() };
    if (!isType) entry.score += WEIGHTS.find(([pattern]) => pattern.test(node.getSourceFile().fileName))?.[1] ?? 1;
    entry.families.add(family);
    entries.set(node.text, entry);
  }
  const candidates = allShortNames().flatMap((short) => (kept.has(short) ? [] : { short, takenBy: new Set() }));
  const names = new Map();
  for (const [name, { families }] of [...entries].sort(([, a], [, b]) => b.score - a.score)) {
    const free = candidates.find(({ takenBy }) => ![...families].some((family) => takenBy.has(family)));
    if (!free) throw new Error('There are more internal names than short ones.');
    for (const family of families) free.takenBy.add(family);
    names.set(name, free.short);
  }
  return names;
}
