// Flattens a program that enables f16, with each half in an f32. mediump.ts and rounded.ts say how it is worked with.
import type { Operation } from '../../builtins.js';
import { holdsHalves } from '../../halves/units.js';
import type { Compute, Global } from '../../nodes.js';
import type { ScalarKind } from '../../types.js';
import { HOST, times, type Expr, type Memory } from '../expr.js';
import { Flattener } from '../flatten.js';
import { lowHalf, packHalves } from './places.js';

export abstract class HalfFlattener extends Flattener {
  /** What an operation is given for a half. */
  protected abstract operand(half: Expr, operation: Operation): Expr;
  /** What stands for a half that an operation has worked out as an f32. */
  protected abstract result(value: Expr, operation: Operation): Expr;

  protected override memoryOf(global: Global, index: number, onHost: boolean): Memory {
    const plain = super.memoryOf(global, index, onHost);
    const { name, space, size, extent } = plain;
    return {
      ...plain,
      size: space === 'workgroup' && holdsHalves(global.type) ? 2 * size : Math.ceil(size),
      extent: space === 'storage' ? [...extent, this.graph.leaf(`${name} halves`, HOST)] : extent,
    };
  }

  protected override compute(node: Compute, given: Expr[][]): Expr[] {
    const { operation, args, type } = node;
    if (operation === 'bitcast') return this.bitcast(node, given[0]);
    const operands = given.map((scalars, i) =>
      holdsHalves(args[i].type) ? scalars.map((half) => this.operand(half, operation)) : scalars,
    );
    if (!holdsHalves(type)) return super.compute(node, operands);
    const values =
      operation === 'convert' ? operands[0].map((x) => this.graph.apply('toF32', x)) : super.compute(node, operands);
    return values.map((value) => this.result(value, operation));
  }

  /** The first of each two halves has the low bits. */
  private bitcast({ args, type }: Compute, given: Expr[]): Expr[] {
    const { graph } = this;
    const [fromHalves, toHalves] = [holdsHalves(args[0].type), holdsHalves(type)];
    if (fromHalves && toHalves) return given;
    const words = fromHalves
      ? times(given.length / 2, (i) => packHalves(graph, given[2 * i], given[2 * i + 1]))
      : given;
    return words.flatMap((word) =>
      toHalves
        ? [0, 16].map((shift) => lowHalf(graph, graph.with('>>', graph.apply('asU32', word), shift)))
        : graph.reinterpret(word, (type as { kind: ScalarKind }).kind),
    );
  }
}
