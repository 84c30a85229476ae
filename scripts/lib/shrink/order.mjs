// Puts functions and classes that are alike next to each other, since gzip pays less for a repeat that is near.
import { obtain } from './obtain.mjs';
import { rewrite } from './syntax.mjs';

const GRAM_LENGTH = 6;
/** gzip sees 2¹⁵ bytes back. */
const nearness = (distance) => Math.max(0, 15 - Math.log2(distance + 200));

/** A function is hoisted anyway. A class can be, if defining it runs no code. */
function mayComeFirst({ type, superClass, body }) {
  if (type !== 'ClassDeclaration') return type === 'FunctionDeclaration';
  return !superClass && body.body.every((member) => member.type === 'MethodDefinition' && !member.computed);
}

/** Gives each statement its `grams`, the pieces of its text, each of which is shared by all statements that have it. */
function withGrams(statements, code) {
  const known = new Map();
  return statements.map(({ start, end }) => {
    const grams = new Set();
    for (let at = start; at + GRAM_LENGTH <= end; at++) {
      const text = code.slice(at, at + GRAM_LENGTH);
      grams.add(obtain(known, text, () => ({ holders: 0, lastSeen: -Infinity })));
    }
    for (const gram of grams) gram.holders++;
    return { start, end, grams: [...grams] };
  });
}

/** Each step takes the statement that repeats most of what came just before. Rare pieces count for more. */
function chain(statements) {
  const left = new Set(statements);
  const ordered = [];
  for (let position = 0; left.size > 0;) {
    const scored = [...left].map((statement) => {
      const { grams } = statement;
      const total = grams.reduce((sum, { holders, lastSeen }) => sum + nearness(position - lastSeen) / holders, 0);
      return { statement, score: total / (grams.length + 1) };
    });
    const { statement } = scored.reduce((best, each) => (each.score > best.score ? each : best));
    left.delete(statement);
    ordered.push(statement);
    position += statement.end - statement.start;
    for (const gram of statement.grams) gram.lastSeen = position;
  }
  return ordered;
}

/** `weightOf` says how much the size of a module matters. */
export const order = (weightOf) => ({
  name: 'order',
  renderChunk(code, { moduleIds }) {
    if (!moduleIds.some(weightOf)) return null;
    const { body } = this.parse(code);
    const statements = body.map((each, i) => ({ ...each, end: body[i + 1]?.start ?? code.length }));
    const first = chain(withGrams(statements.filter(mayComeFirst), code));
    const rest = statements.filter((each) => !mayComeFirst(each));
    // Nothing can be moved to its own end, so all go after one more character.
    return rewrite(`${code}\n`, (text) => {
      for (const { start, end } of [...first, ...rest]) text.move(start, end, code.length + 1);
      text.remove(code.length, code.length + 1);
    });
  },
});
