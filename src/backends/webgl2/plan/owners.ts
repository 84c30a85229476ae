// The own-element short cut: proves, from one dispatch's sizes and uniforms, that a texel can tell which invocations
// might store to it. The pass then runs each of them and keeps the stores that do land there, so a wrong guess costs
// only time. What must be proved is that no writer is missed.
import { HOST, IDS, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { keyOf, type Form, type Interval } from '../../../ir/flat/forms.js';
import type { Graph } from '../../../ir/flat/graph.js';
import type { HostValues } from '../../../ir/flat/host-values.js';
import { invert } from '../../../ir/flat/invert.js';
import { Ranges, type Domain } from '../../../ir/flat/ranges.js';
import type { Occurrence } from './phase.js';

/** Each family's owner has code for the writes that may overlap its own. Past this many in all, a shader is too long. */
const MOST_WRITES = 64;
const MOST_FAMILIES = 32;

/** Stores whose addresses differ only by constants. */
interface Family {
  readonly sites: readonly number[];
  readonly ranges: Ranges;
  readonly forms: readonly Form[];
  readonly widths: readonly number[];
}

/** How to find the invocation that might make a family's stores at `probeLeaves`. */
export interface Owner {
  /** The global ids or, for an append, the result of its atomic. */
  readonly identity: ReadonlyMap<Expr, Expr>;
  readonly plausible: Expr;
  /** A buffer's texel is probed at this many words, this far apart. */
  readonly probes: number;
  readonly spacing: number;
  /** How many texels ask for the same invocation. */
  readonly repeats: number;
  /** The writes that it must carry out: its family's, and all that may come before or after them at one address. */
  readonly sites: readonly number[];
}

export interface Ownership {
  readonly owners: readonly Owner[];
  /** The addresses that may be stored to, along each axis. */
  readonly bounds: readonly Interval[];
}

export function probeLeaves(graph: Graph, memory: Memory): Expr[] {
  return times(memory.space === 'texture' ? 3 : 1, (axis) => graph.leaf(`probe${axis}`, IDS));
}

/** Null where the statement cannot run, and undefined where its address is beyond analysis. */
export function analyse(
  domain: Domain,
  { memory, address, conditions, size, site }: Occurrence,
): Family | null | undefined {
  const ranges = new Ranges(domain);
  if (!conditions.every((condition) => ranges.assume(condition))) return null;
  const forms = address.slice(0, 3).map((coordinate) => ranges.indexForm(coordinate));
  if (!forms.every((form) => !!form)) return undefined;
  return { sites: [site], ranges, forms, widths: forms.map(() => (memory.space === 'texture' ? 1 : size)) };
}

export function boundsOf({ ranges, forms, widths }: Family): Interval[] {
  return forms.map((form, axis) => {
    const [low, high] = ranges.rangeOf(form);
    return [Math.max(low, 0), high + widths[axis] - 1];
  });
}

function join(a: Family, b: Family): Family | undefined {
  if (a.forms.some((form, axis) => keyOf(form) !== keyOf(b.forms[axis]))) return undefined;
  const forms = a.forms.map((form, axis) => (form.constant < b.forms[axis].constant ? form : b.forms[axis]));
  const end = (family: Family, axis: number): number => family.forms[axis].constant + family.widths[axis];
  const widths = forms.map(({ constant }, axis) => Math.max(end(a, axis), end(b, axis)) - constant);
  return { sites: [...a.sites, ...b.sites], ranges: a.ranges.union(b.ranges), forms, widths };
}

function ownerOf(
  { sites, ranges, forms, widths }: Family,
  memory: Memory,
  ids: readonly Expr[],
  number: (value: number) => Expr,
): Owner | undefined {
  const texture = memory.space === 'texture';
  const equations = probeLeaves(ranges.domain.graph, memory).map((target, axis) => ({
    form: forms[axis],
    width: widths[axis],
    target,
    granule: texture ? 1 : 4,
  }));
  const { axes, plausible, readings } = invert(ranges, equations, number);
  const ticket = [...axes].find(([axis, value]) => !ids.includes(axis) && value.source > HOST);
  const identity = ids.every((id) => axes.has(id))
    ? ids.map((id): [Expr, Expr] => [id, axes.get(id)!])
    : ticket && [ticket];
  if (!identity) return undefined;
  const [{ granule, span }] = readings;
  // Three or more neighbouring words that meet a texel include its first or its last.
  const [probes, spacing] = texture ? [1, 0] : granule === 1 && span > 2 ? [2, 3] : [4 / granule, granule];
  const repeats = texture ? widths[0] * widths[1] * widths[2] : Math.ceil(span / 4);
  return { identity: new Map(identity), plausible, probes, spacing, repeats, sites };
}

/** Gives each family the sites of all that it meets, directly or through others. */
function withOverlapping(families: readonly Family[]): Family[] {
  const boxes = families.map(boundsOf);
  const meet = (a: number, b: number): boolean =>
    families[a].sites.some((site) => families[b].sites.includes(site)) ||
    boxes[a].every(([low, high], axis) => low <= boxes[b][axis][1] && boxes[b][axis][0] <= high);
  return families.map((family, start) => {
    const group = new Set([start]);
    for (const member of group) families.forEach((_, other) => meet(member, other) && group.add(other));
    return { ...family, sites: [...new Set([...group].flatMap((member) => families[member].sites))] };
  });
}

/** Undefined unless every store to the memory has an owner. The numbers that the owners use are left in `host`. */
export function findOwners(
  domain: Domain,
  ids: readonly Expr[],
  host: HostValues,
  occurrences: readonly Occurrence[],
): Ownership | undefined {
  const { graph } = domain;
  const [{ memory }] = occurrences;
  const families: Family[] = [];
  for (const occurrence of occurrences) {
    const alone = analyse(domain, occurrence);
    if (alone === null) continue;
    if (!alone) return undefined;
    const joined = families.some((family, i) => {
      const both = join(family, alone);
      const solvable = both && ownerOf(both, memory, ids, () => graph.leaf('trial', HOST));
      if (solvable) families[i] = both;
      return solvable;
    });
    if (!joined && families.push(alone) > MOST_FAMILIES) return undefined;
  }

  const linked = withOverlapping(families);
  if (linked.length > 1 && linked.flatMap(({ sites }) => sites).length > MOST_WRITES) return undefined;

  let count = 0;
  const owners = linked.map((family) =>
    ownerOf(family, memory, ids, (value) => {
      const leaf = graph.leaf(`${memory.name} number${count++}`, HOST);
      host.set(leaf, value >>> 0);
      return leaf;
    }),
  );
  if (!owners.every((owner) => !!owner)) return undefined;
  const all = families.map(boundsOf);
  const bounds = probeLeaves(graph, memory).map((_, axis): Interval => [
    Math.min(...all.map((box) => box[axis][0])),
    Math.max(...all.map((box) => box[axis][1])),
  ]);
  return { owners, bounds };
}
