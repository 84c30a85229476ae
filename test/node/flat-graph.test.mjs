import { expect } from 'chai';
import { DEVICE } from '../../src/ir/flat/expr.js';
import { Graph } from '../../src/ir/flat/graph.js';

describe('the graph of flat expressions', () => {
  it('tells constants apart by kind, and by the sign of zero', () => {
    const graph = new Graph();
    const make = () => [0, -0, NaN].map((x) => graph.constant(x, 'f32')).concat(graph.u32(0), graph.constant(0, 'i32'));
    expect(new Set([...make(), ...make()]).size).to.equal(5);
  });

  it('shares exactly the equal expressions, however many it has made', () => {
    const graph = new Graph();
    const condition = graph.leaf('condition', DEVICE, 'bool');
    // Ids that are a power of two apart are the ones that a packed key could confuse.
    const values = [0, 2 ** 16, 2 ** 17, 2 ** 18, 2 ** 26].flatMap((start) => {
      graph.count = start + 8;
      return [0, 1, 2].map(() => graph.capture('f32', 1));
    });
    const pairs = values.flatMap((a) => values.filter((b) => b !== a).map((b) => [a, b]));
    const make = () => pairs.flatMap(([a, b]) => [graph.apply('-', a, b), graph.choose(condition, a, b)]);
    expect(new Set([...make(), ...make()]).size).to.equal(2 * pairs.length);
  });
});
