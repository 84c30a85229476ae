import { Dice } from './dice.mjs';

const WORKGROUP_SIZES = [[1], [3], [4], [6], [8], [16], [20], [32], [64], [4, 4], [8, 2], [3, 5], [2, 3, 2]];
const MAX_INVOCATIONS = 200;
const BINDING_SPACES = { uniform: 'uniform', read: 'storage, read', read_write: 'storage, read_write' };
export const INPUT_LENGTH = 37;

const triple = ([x, y = 1, z = 1]) => [x, y, z];
const product = ([x, y, z]) => x * y * z;

/** The module that is being generated: its sizes, declarations and buffers. */
export class Module {
  declarations = [];
  buffers = [];
  /** The members of the `params` uniform. */
  params = [];
  /** Pure functions of two u32s, which any expression may call. */
  helpers = [];
  /** `{ name, type, space }` for each private variable. */
  privates = [];
  /** The uses of memory. Each has `statements(place)` and `finish(place)`, and perhaps `reads(place)`. */
  features = [];
  /** Whether the program may have barriers. */
  waits = false;
  /** What it takes to order all the memory that a workgroup shares. */
  barriers = ['workgroupBarrier();'];
  #names = 0;

  constructor(seed) {
    const dice = (this.dice = new Dice(seed));
    this.workgroupSize = triple(dice.pick(WORKGROUP_SIZES));
    this.lanes = product(this.workgroupSize);
    do
      this.workgroups = this.workgroupSize.map((size, axis) => (axis ? dice.int(1, size > 1 ? 3 : 1) : dice.int(1, 7)));
    while (product(this.workgroups) * this.lanes > MAX_INVOCATIONS);
    this.groupCount = product(this.workgroups);
    this.threads = this.workgroups.map((count, axis) => count * this.workgroupSize[axis]);
    this.invocations = product(this.threads);
  }

  name(stem) {
    return `${stem}${this.#names++}`;
  }

  /** Declares a buffer. The caller may replace its `data` until the program is finished. */
  buffer(name, access, type, data) {
    const buffer = { name, binding: this.buffers.length, access, data, unordered: false };
    this.declarations.push(`@group(0) @binding(${buffer.binding}) var<${BINDING_SPACES[access]}> ${name}: ${type};`);
    this.buffers.push(buffer);
    return buffer;
  }

  /** A member of the uniform that holds `value`. */
  param(value) {
    if (!this.params.includes(value)) this.params.push(value);
    return `params.p${this.params.indexOf(value)}`;
  }

  /** `value` as a literal, or as something that only the dispatch knows. */
  known(value) {
    return this.dice.chance(0.5) ? `${value}u` : this.param(value);
  }

  /** A different number below `invocations` for each invocation. */
  invocationIndex() {
    const [width, height, depth] = this.threads;
    if (this.dice.chance(0.15)) return `(${this.groupIndex()} * ${this.lanes}u + lane)`;
    if (depth > 1) return `((id.z * ${this.known(height)} + id.y) * ${this.known(width)} + id.x)`;
    const row = this.dice.chance(0.3) ? `groups.x * ${this.workgroupSize[0]}u` : this.known(width);
    return height > 1 ? `(id.y * ${row} + id.x)` : 'id.x';
  }

  /** A different number below `groupCount` for each workgroup. */
  groupIndex() {
    return this.groupCount > this.workgroups[0] ? '((group.z * groups.y + group.y) * groups.x + group.x)' : 'group.x';
  }
}

/** A place in a function. Nested blocks get copies, so what they declare stays theirs. */
export class Place {
  /** `{ text, type, uniform }` for each value in scope. */
  values = [];
  /** `{ name, type }` for each variable that may be assigned. */
  variables = [];
  /** Whether every invocation of the workgroup gets here together, so that it may wait at a barrier. */
  uniform = true;
  /** Whether a barrier may follow the nearest loop's jumps, or the function's returns, which must then be uniform. */
  loopWaits = false;
  functionWaits = true;
  canBreak = false;
  canContinue = false;
  canReturn = true;
  inEntry = true;
  /** In a function that is not told the invocation's ids. */
  pure = false;
  /** Between barriers where the workgroup's memory is read by all and written by none. */
  sharing = false;
  /** At most how often one invocation gets here. */
  trips = 1;
  depth = 0;

  constructor(module) {
    this.module = module;
    this.dice = module.dice;
  }

  nested(changes = {}) {
    const copies = { values: [...this.values], variables: [...this.variables], depth: this.depth + 1 };
    return Object.assign(new Place(this.module), this, copies, changes);
  }

  /** Gives a `let` statement, and puts its value in scope. */
  define(type, text, uniform = false) {
    const name = this.module.name('v');
    this.values.push({ text: name, type, uniform });
    return `let ${name} = ${text};`;
  }
}

export function braces(head, lines, tail = '') {
  return [`${head} {`.trimStart(), ...lines.map((line) => `  ${line}`), `}${tail}`];
}
