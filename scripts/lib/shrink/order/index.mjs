// Puts functions, classes and methods that are alike next to each other, since gzip pays less for a repeat that is near.
import { gzipSync } from 'node:zlib';
import { rewrite } from '../syntax.mjs';
import { findRepeats, rankPlaces } from './repeats.mjs';

/**
 * The model is run with pieces of each of these lengths, since none is best for every chunk. Each run starts from the
 * order that the last one left, so a length can come twice.
 */
const GRAM_LENGTHS = [4, 5, 6, 4];
/** Rounds in which the model is trusted. They are quick. */
const ROUNDS = 4;
/** After those, gzip itself is asked about this many places for each unit. Each one more costs seconds. */
const TRIALS = 4;

const isPlainMethod = ({ type, computed }) => type === 'MethodDefinition' && !computed;
const hasOnlyMethods = ({ type, body }) => type === 'ClassDeclaration' && body.body.every(isPlainMethod);

/** A function is hoisted anyway. A class can be, if defining it runs no code. */
const mayComeFirst = ({ node }) => node.type === 'FunctionDeclaration' || (hasOnlyMethods(node) && !node.superClass);

const stretchOf = (code, start, end) => ({ start, end, text: code.slice(start, end) });
const textOf = (units) => units.map(({ text }) => text).join('');

/** A unit is a node's stretch of the code, up to the next node or to `end`. */
function unitsOf(code, nodes, end) {
  return nodes.map((node, i) => ({ node, ...stretchOf(code, node.start, nodes[i + 1]?.start ?? end) }));
}

/** Moves each unit in turn to the index that `choose` gives, from those that the model ranks and its present one. */
function moveEach(units, choose) {
  for (const unit of [...units]) {
    const at = units.indexOf(unit);
    units.splice(at, 1);
    units.splice(choose(rankPlaces(unit, units), at, unit), 0, unit);
  }
}

/** `sizeWith` gives the size of the whole chunk if the units were in a given order. */
function bestByModel(units, sizeWith) {
  let best = { order: [...units], size: sizeWith(units) };
  for (const length of GRAM_LENGTHS) {
    findRepeats(units, length);
    for (let round = 0; round < ROUNDS; round++) {
      moveEach(units, ([place]) => place);
      const size = sizeWith(units);
      if (size < best.size) best = { order: [...units], size };
    }
  }
  return best.order;
}

function refine(units, sizeWith) {
  let least = sizeWith(units);
  moveEach(units, (places, at, unit) => {
    let best = at;
    for (const place of places.filter((each) => each !== at).slice(0, TRIALS)) {
      const size = sizeWith(units.toSpliced(place, 0, unit));
      if (size < least) [least, best] = [size, place];
    }
    return best;
  });
}

/** Gives the unit of a class its `parts`, and the `text` that they make. */
function arrangeMethods(code, unit, measure) {
  const { body } = unit.node;
  const methods = unitsOf(code, body.body, body.end - 1);
  const [head, tail] = [stretchOf(code, unit.start, methods[0].start), stretchOf(code, body.end - 1, unit.end)];
  function adopt(order) {
    unit.parts = [head, ...order, tail];
    unit.text = textOf(unit.parts);
    return measure();
  }
  findRepeats(methods, GRAM_LENGTHS[0]);
  refine(methods, adopt);
  adopt(methods);
}

/** Gives the stretches of the code, in their new order. */
function arrange(code, tree) {
  const statements = unitsOf(code, tree.body, code.length);
  const fixed = statements.filter((each) => !mayComeFirst(each));
  const sizeWith = (units) => gzipSync(textOf([...units, ...fixed]), { level: 9 }).length;
  const free = bestByModel(statements.filter(mayComeFirst), sizeWith);
  refine(free, sizeWith);
  for (const unit of statements) {
    if (hasOnlyMethods(unit.node) && unit.node.body.body.length > 1) arrangeMethods(code, unit, () => sizeWith(free));
  }
  return [...free, ...fixed].flatMap((unit) => unit.parts ?? unit);
}

/** `weightOf` says how much the size of a module matters. */
export const order = (weightOf) => ({
  name: 'order',
  renderChunk(code, { moduleIds }) {
    if (!moduleIds.some(weightOf)) return null;
    const stretches = arrange(code, this.parse(code));
    // Nothing can be moved to its own end, so all go after one more character.
    return rewrite(`${code}\n`, (text) => {
      for (const { start, end } of stretches) text.move(start, end, code.length + 1);
      text.remove(code.length, code.length + 1);
    });
  },
});
