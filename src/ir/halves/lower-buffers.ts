import { sizeOf } from '../layout.js';
import { walkProgram, type Global, type Program, type Value } from '../nodes.js';
import { BOOL, constant, rewriteProgram, U32, type Builder } from '../passes/rewrite.js';
import { type PointerType, type Type } from '../types.js';
import type { Lengths } from './lengths.js';
import { fromScalars, scalarsOf } from './parts.js';
import { isLoneHalf, pathOf, piecesOf, targetOf, type Path } from './paths.js';
import { holdsHalves } from './units.js';
import { WordAccess, type Words } from './word-access.js';

/** How to store half of a word: by atomics on the word, or in an overlay that is merged after the dispatch. */
export type LoneHalves = 'atomics' | 'overlay';

export interface LoweredBuffer extends Words {
  readonly storesLoneHalves: boolean;
}

function asArray(global: Global, element: Type, count?: number): Global {
  return { ...global, type: { ...(global.type as PointerType), target: { form: 'array', element, count } } };
}

function planBuffers(program: Program, lengths: Lengths, method: LoneHalves): Map<Global, LoweredBuffer> {
  const [updated, shared] = [new Set<Value>(), new Set<Value>()];
  walkProgram(program, ({ op, args: [pointer, value] }) => {
    if (op !== 'atomic' && op !== 'store') return;
    const path = pathOf(pointer);
    if (op === 'atomic') updated.add(path.root);
    else if (holdsHalves(value.type) && piecesOf(path, value.type).some(isLoneHalf)) shared.add(path.root);
  });
  const buffers = program.globals.filter(({ slot, type }) => slot && holdsHalves(type));
  return new Map(
    buffers.map((global) => {
      const storesLoneHalves = shared.has(global);
      const isAtomic = updated.has(global) || (storesLoneHalves && method === 'atomics');
      const count = lengths.covers(global) ? undefined : Math.ceil(sizeOf(targetOf(global)) / 4);
      const words = asArray(global, isAtomic ? { form: 'atomic', kind: 'u32' } : U32, count);
      const hasOverlay = storesLoneHalves && method === 'overlay';
      const overlay = hasOverlay ? asArray({ ...global, name: `${global.name} overlay` }, U32) : undefined;
      return [global, { words, overlay, storesLoneHalves }];
    }),
  );
}

/** Undefined if the path has no index that may be out of range. */
function inRangeOf(code: Builder, { root, steps }: Path, lengths: Lengths): Value | undefined {
  const tests = steps.map(({ index, count }) =>
    code.compute('<', BOOL, index, count ? constant(U32, count) : lengths.load(code, root)),
  );
  return tests.length ? tests.reduce((a, b) => code.compute('&', BOOL, a, b)) : undefined;
}

/**
 * Makes an array of words of each buffer that holds halves. Halves get in and out of words by bitcasts, which
 * `lowerValues` then removes. Each pointer into a buffer must see its variable. `guardedAtomic` is for a program
 * with atomics in such a buffer.
 */
export function lowerBuffers(
  program: Program,
  lengths: Lengths,
  method: LoneHalves,
  guardedAtomic?: typeof import('./word-atomics.js').guardedAtomic,
): { program: Program; buffers: ReadonlyMap<Global, LoweredBuffer> } {
  const buffers = planBuffers(program, lengths, method);
  const values = new Map<Value, Value>();
  const rewritten = rewriteProgram(
    program,
    (node, code, { args: [pointer] }) => {
      const given = pointer && pathOf(pointer);
      const buffer = buffers.get(given?.root as Global);
      if (!buffer) return;
      // An address is worked out where it is used.
      if (node.op === 'access') return buffer.words;
      if (node.op === 'arrayLength') return lengths.load(code, given.root);
      const steps = given.steps.map((step) => ({
        ...step,
        index: code.unsigned(values.get(step.index) ?? step.index),
      }));
      const path = { ...given, steps };
      const inRange = inRangeOf(code, path, lengths);
      if (node.op === 'load') {
        const access = new WordAccess(code, buffer, path);
        const scalars = piecesOf(path, node.type).flatMap((piece) => access.load(piece, inRange));
        return fromScalars(code, node.type, scalars);
      }
      if (node.op === 'atomic') {
        return guardedAtomic!(code, node, (inner) => new WordAccess(inner, buffer, path).wordAt(path.offset), inRange);
      }
      const store = (inner: Builder): void => {
        const access = new WordAccess(inner, buffer, path);
        const scalars = scalarsOf(inner, node.args[1]);
        for (const piece of piecesOf(path, node.args[1].type)) access.store(piece, scalars.splice(0, piece.count));
      };
      if (inRange) code.when(inRange, store);
      else store(code);
      return node;
    },
    values,
  );
  const overlays = [...buffers.values()].flatMap(({ overlay }) => overlay ?? []);
  const globals = [...program.globals.map((global) => buffers.get(global)?.words ?? global), ...overlays];
  return { program: { ...rewritten, globals: globals.concat(lengths.uniform ?? []) }, buffers };
}
