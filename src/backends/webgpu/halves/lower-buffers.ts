import { holdsHalves } from '../../../ir/halves/units.js';
import { sizeOf } from '../../../ir/layout.js';
import { rootOf, walkProgram, type Global, type Program, type Value } from '../../../ir/nodes.js';
import { guardBounds } from '../../../ir/passes/guard-bounds.js';
import { rewriteProgram, U32 } from '../../../ir/passes/rewrite.js';
import { findSafeIndices } from '../../../ir/passes/safe-indices.js';
import type { PointerType, Type } from '../../../ir/types.js';
import type { Lengths } from './lengths.js';
import { fromScalars, scalarsOf } from './parts.js';
import { isLoneHalf, pathOf, piecesOf, targetOf } from './paths.js';
import { accessWords } from './word-access.js';
import { atomicOnWord } from './word-atomics.js';

interface Plan {
  /** For each buffer that holds halves, the same bytes as an array of u32s or of atomic ones. */
  readonly buffers: ReadonlyMap<Global, Global>;
  /** Those in which a half is stored without the rest of its word. */
  readonly withLoneHalves: ReadonlySet<Global>;
}

function isBufferOfHalves(root: Value): root is Global {
  return root.op === 'global' && !!root.slot && holdsHalves(root.type);
}

function planBuffers(program: Program, lengths: Lengths): Plan {
  const [updated, withLoneHalves] = [new Set<Global>(), new Set<Global>()];
  walkProgram(program, ({ op, args: [pointer, value] }) => {
    const root = pointer && rootOf(pointer);
    if (!root || !isBufferOfHalves(root)) return;
    if (op === 'atomic') updated.add(root);
    if (op === 'store' && piecesOf(pathOf(pointer), value.type).some(isLoneHalf)) withLoneHalves.add(root);
  });
  const buffers = program.globals.filter(isBufferOfHalves).map((global): [Global, Global] => {
    const element: Type = updated.has(global) || withLoneHalves.has(global) ? { form: 'atomic', kind: 'u32' } : U32;
    const count = lengths.covers(global) ? undefined : Math.ceil(sizeOf(targetOf(global)) / 4);
    return [
      global,
      { ...global, type: { ...(global.type as PointerType), target: { form: 'array', element, count } } },
    ];
  });
  return { buffers: new Map(buffers), withLoneHalves };
}

/**
 * Makes an array of words of each buffer that holds halves. Halves get in and out of words by bitcasts, which
 * `lowerValues` then removes. Each pointer into a buffer must see its variable.
 */
export function lowerBuffers(original: Program, lengths: Lengths): Plan & { program: Program } {
  // These bounds have to be checked while the buffers still have their types.
  const safe = findSafeIndices(original);
  const program = guardBounds(original, { has: (node) => safe.has(node) || !isBufferOfHalves(rootOf(node)) });
  const { buffers, withLoneHalves } = planBuffers(program, lengths);
  const values = new Map<Value, Value>();
  const rewritten = rewriteProgram(
    program,
    (node, code, { args: [pointer] }) => {
      const given = pointer && pathOf(pointer);
      const words = buffers.get(given?.root as Global);
      if (!words) return;
      // An address is worked out where it is used.
      if (node.op === 'access') return words;
      if (node.op === 'arrayLength') return lengths.load(code, given.root);
      const path = {
        ...given,
        steps: given.steps.map((step) => ({ ...step, index: values.get(step.index) ?? step.index })),
      };
      const { wordAt, load, store } = accessWords(code, words, path);
      if (node.op === 'load') return fromScalars(code, node.type, piecesOf(path, node.type).flatMap(load));
      if (node.op === 'atomic') return atomicOnWord(code, node, wordAt(path.offset));
      const scalars = scalarsOf(code, node.args[1]);
      for (const piece of piecesOf(path, node.args[1].type)) store(piece, scalars.splice(0, piece.count));
      return node;
    },
    values,
  );
  const globals = program.globals.map((global) => buffers.get(global) ?? global);
  return { program: { ...rewritten, globals: globals.concat(lengths.uniform ?? []) }, buffers, withLoneHalves };
}
