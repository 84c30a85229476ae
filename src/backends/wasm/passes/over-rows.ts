// Where invocations share nothing, workgroups do not matter. Gangs run along x, and a unit is a piece of one row.
import type { Body, FlatKernel } from '../../../ir/flat/statements.js';
import type { Triple } from '../../../ir/nodes.js';
import type { Inputs } from '../inputs.js';
import { when, type Gang } from './gang.js';
import { Homes, Placer } from './placer.js';

/** Enough for threads to share a dispatch evenly. */
const UNITS_WANTED = 256;
/** In invocations. Every gang size divides the shortest. */
const [SHORTEST_PIECE, LONGEST_PIECE] = [16, 4096];

/** In multiples of the shortest. */
function pieceLengthOf([x, y, z]: Triple): number {
  return Math.ceil(Math.min((x * y * z) / UNITS_WANTED, LONGEST_PIECE) / SHORTEST_PIECE);
}

function piecesInRow(threads: Triple): number {
  return Math.ceil(threads[0] / (pieceLengthOf(threads) * SHORTEST_PIECE));
}

export function countPieces(threads: Triple): number {
  return piecesInRow(threads) * threads[1] * threads[2];
}

export function overRows({ body, ids }: FlatKernel, gang: Gang, inputs: Inputs): Body {
  const [width, height] = [0, 1].map((axis) =>
    gang.scalar(inputs.leaf(`threads${axis}`, ({ threads }) => threads[axis])),
  );
  const pieces = gang.scalar(inputs.leaf('pieces', ({ threads }) => piecesInRow(threads)));
  const pieceLength = gang
    .scalar(inputs.leaf('piece length', ({ threads }) => pieceLengthOf(threads)))
    .times(SHORTEST_PIECE);
  const [unit, along] = [gang.counter(), gang.counter()];
  const row = unit.over(pieces);
  const start = unit.minus(row.times(pieces)).times(pieceLength);
  const length = width.minus(start).apply('min', pieceLength).atMost(LONGEST_PIECE);
  const z = row.over(height);
  const global = [start.plus(along).plus(gang.lane), row.minus(z.times(height)), z];

  const homes = new Homes(gang, gang.size);
  const replacements = new Map(ids.global.map((id, axis) => [id, global[axis].expr]));
  const placed = new Placer(gang, homes, replacements, along.like(0)).copy(body);
  const exists = along.plus(gang.lane).below(length);
  const each = [...homes.clear(), ...(gang.size > 1 ? [when(exists.expr, placed)] : placed)];
  return [gang.loop(unit, gang.firstUnit, gang.endUnit, 1, [gang.gangLoop(along, length, each)])];
}
