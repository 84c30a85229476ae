// Flat code to the statements of a GLSL `main`. Only local arrays are still written to, and buffers are read by texel.
//
// Each branch with two arms in a loop doubles the time that SwiftShader takes to compile it. So neither this code nor
// the functions that it calls have an `else`, an early `return`, or a `?:` that works anything out in an arm.
import { constantOf, HOST, isApply, type Expr, type Memory, type Texel } from '../../../ir/flat/expr.js';
import { isPowerOfTwo } from '../../../ir/flat/fold.js';
import { schedule } from '../../../ir/flat/schedule.js';
import {
  breaksIn,
  exitCondition,
  type If,
  type Loop,
  type Region,
  type Statement,
} from '../../../ir/flat/statements.js';
import { arrays, textures } from '../parts.js';
import { primitiveGlsl } from './math.js';
import { literal, SCALARS, VECTORS } from './scalars.js';

/**
 * The host passes its own inputs, its dear divisions, and whatever turns a float into a decision: there the device
 * might round otherwise, and disagree with what the host has proved.
 */
function isPassed(expr: Expr): boolean {
  if (expr.source !== HOST) return false;
  if (expr.op !== 'apply') return expr.op === 'leaf' || (expr.op === 'read' && !expr.memory.table);
  return expr.kind !== 'f32' && (expr.args[0].kind === 'f32' || expr.primitive === '/' || expr.primitive === '%');
}

function isFree(expr: Expr): boolean {
  return expr.op === 'constant' || expr.op === 'leaf' || isPassed(expr);
}

/** A branch that saves no more operations than this costs more than selecting between both results. */
const MOST_SPECULATED = 16;

function isDear({ op }: Expr): boolean {
  return op === 'texel' || op === 'read';
}

export interface Printed {
  readonly code: string;
  /** GLSL for each of the region's values, after the code. */
  readonly results: readonly string[];
  /** The values of `uniform uvec4 host[]`, a word each. */
  readonly passed: readonly Expr[];
  readonly memories: ReadonlySet<Memory>;
  /** Its operations on textures. */
  readonly texels: readonly Texel[];
}

class Printer {
  /** Declares what the host passes, since a read from an array is work. */
  readonly opening: string[] = [];
  readonly lines: string[] = [];
  readonly passed: Expr[] = [];
  readonly memories = new Set<Memory>();
  readonly texels: Texel[] = [];
  private readonly due: Map<Region, Expr[][]>;
  private readonly names: Map<Expr, string>;
  private indent = '  ';
  private count = 0;

  constructor(root: Region, leaves: ReadonlyMap<Expr, string>) {
    this.names = new Map(leaves);
    this.due = schedule(root, isFree);
  }

  readonly name = (expr: Expr): string => {
    if (expr.op === 'constant') return literal(expr.value, expr.kind);
    if (!this.names.has(expr)) {
      if (!isPassed(expr)) throw new TypeError(`a ${expr.op} is used where it has no value`);
      const index = this.passed.push(expr) - 1;
      const word = `host[${index >> 2}].${'xyzw'[index & 3]}`;
      const value = { u32: word, i32: `int(${word})`, f32: `uintBitsToFloat(${word})`, bool: `${word} != 0u` };
      this.opening.push(`  ${SCALARS[expr.kind]} h${index} = ${value[expr.kind]};`);
      this.names.set(expr, `h${index}`);
    }
    return this.names.get(expr)!;
  };

  region(region: Region, loop?: Loop, skipped = 0): void {
    const due = this.due.get(region) ?? [];
    for (let index = 0; index <= region.body.length; index++) {
      for (const expr of due[index] ?? []) this.declare(expr, this.expression(expr));
      if (index >= skipped && index < region.body.length) this.statement(region.body[index], loop);
    }
  }

  private line(text: string): void {
    this.lines.push(this.indent + text);
  }

  private variable(type: string, value: string): string {
    const name = `v${this.count++}`;
    this.line(`${type} ${name} = ${value};`);
    return name;
  }

  private declare(expr: Expr, value = literal(0, expr.kind)): void {
    const type = (expr.op === 'texel' ? VECTORS : SCALARS)[expr.kind];
    // GLSL gives an operation the precision of its operands.
    this.names.set(expr, this.variable(isApply(expr, 'mediump') ? `mediump ${type}` : type, value));
  }

  private assign(captures: readonly Expr[], values: readonly Expr[]): void {
    // A capture that is both read and written is copied first.
    const sources = values.map((value) =>
      captures.includes(value) ? this.variable(SCALARS[value.kind], this.name(value)) : this.name(value),
    );
    captures.forEach(
      (capture, i) => this.name(capture) === sources[i] || this.line(`${this.name(capture)} = ${sources[i]};`),
    );
  }

  private block(opening: string, region: Region, captures: readonly Expr[], loop?: Loop, skipped = 0): void {
    const { indent } = this;
    this.line(`${opening} {`);
    this.indent += '  ';
    this.region(region, loop, skipped);
    this.assign(captures, region.values);
    this.indent = indent;
    this.line('}');
  }

  /** Drivers optimise the usual form best: a test in the heading, and results left in the loop's own variables. */
  private loop(loop: Loop): void {
    const { carried, initial, region, results } = loop;
    const exits = breaksIn(region.body);
    carried.forEach((capture, i) => this.declare(capture, this.name(initial[i])));
    const moved = results.filter((result, i) => {
      const value = exits[0].values[i];
      const stays = carried.includes(value) && exits.every(({ values }) => values[i] === value);
      if (stays) this.names.set(result, this.name(value));
      else this.declare(result);
      return !stays;
    });
    const exit = region.body.length ? exitCondition(region.body[0]) : undefined;
    const test = exit && isApply(exit, '!') && !moved.length ? exit.args[0] : undefined;
    const plain = test?.op === 'apply' && test.args.every((arg) => this.names.has(arg) || isFree(arg));
    this.block(
      plain ? `while (${isFree(test) ? this.name(test) : this.expression(test)})` : 'for (;;)',
      region,
      carried,
      loop,
      plain ? 1 : 0,
    );
  }

  private branch({ condition, accept, reject, results }: If, loop?: Loop): void {
    const work = [accept, reject].flatMap((side) => this.due.get(side)?.flat() ?? []);
    if (!accept.body.length && !reject.body.length && work.length <= MOST_SPECULATED && !work.some(isDear)) {
      this.region(accept);
      this.region(reject);
      const choice = (i: number): string => [condition, accept.values[i]].map(this.name).join(' ? ');
      return results.forEach((result, i) => this.declare(result, `${choice(i)} : ${this.name(reject.values[i])}`));
    }
    const idle = [reject, accept].find((side) => !side.body.length && !this.due.get(side)?.flat().length);
    results.forEach((result, i) => this.declare(result, idle && this.name(idle.values[i])));
    if (accept !== idle) this.block(`if (${this.name(condition)})`, accept, results, loop);
    if (reject !== idle) this.block(`if (!${this.name(condition)})`, reject, results, loop);
  }

  private statement(statement: Statement, loop?: Loop): void {
    switch (statement.op) {
      case 'if':
        return this.branch(statement, loop);
      case 'loop':
        return this.loop(statement);
      case 'break':
        this.assign(loop!.results, statement.values);
        return this.line('break;');
      case 'load':
      case 'store':
        if (statement.op === 'load') this.declare(statement.results[0]);
        this.memories.add(statement.memory);
        return this.line(arrays.code.printAccess(statement, this.name));
      default:
        throw new TypeError(`a pass cannot hold a ${statement.op}`);
    }
  }

  private expression(expr: Expr): string {
    const args = expr.args.map(this.name);
    if ('memory' in expr) this.memories.add(expr.memory);
    switch (expr.op) {
      case 'apply': {
        const divisor = expr.kind === 'u32' && '/%'.includes(expr.primitive) && constantOf(expr.args[1]);
        if (!divisor) return primitiveGlsl(expr.primitive, expr.args[0].kind, args);
        if (!isPowerOfTwo(divisor)) return args.join(` ${expr.primitive} `);
        return expr.primitive === '/' ? `${args[0]} >> ${31 - Math.clz32(divisor)}u` : `${args[0]} & ${divisor - 1}u`;
      }
      case 'read':
        return expr.memory.table
          ? arrays.code.printElement(expr.memory, args[0])
          : `${expr.memory.name}_find(${args[0]})`;
      case 'channel':
        return `${args[0]}.${'xyzw'[expr.index]}`;
      case 'texel':
        return this.texel(expr, args);
      default:
        return args[0];
    }
  }

  private texel(expr: Texel, args: string[]): string {
    if (expr.operation === 'fetch') return `${expr.memory.name}_fetch(${args[0]})`;
    if (expr.sampler) this.memories.add(expr.sampler);
    this.texels.push(expr);
    return textures.code.printTexel(expr, args);
  }
}

/** `leaves` gives the GLSL for those that are not the host's. */
export function printRegion(root: Region, leaves: ReadonlyMap<Expr, string>): Printed {
  const printer = new Printer(root, leaves);
  printer.region(root);
  const results = root.values.map(printer.name);
  const { opening, lines, passed, memories, texels } = printer;
  return { code: [...opening, ...lines].join('\n'), results, passed, memories, texels };
}
