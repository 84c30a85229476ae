import { expect } from 'chai';
import fc from 'fast-check';
import { primitiveLoop, resultKind } from '../../../src/backends/cpu/interpreter/loops.js';
import { Mask } from '../../../src/backends/cpu/interpreter/masks.js';
import { Register } from '../../../src/backends/cpu/interpreter/registers.js';
import { fromHalfBits, toHalfBits } from '../../../src/ir/half.js';
import { evaluate, toKind } from '../../../src/ir/primitives.js';

const INTEGERS = [0, 1, -1, 2, 7, -7, 31, 32, 33, 46341, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)];
const FLOATS = [0, -0, 1, -1.5, 0.1, 1e-40, 3e38, -3e9, 2 ** 31, 2 ** 32, Infinity, -Infinity, NaN];
const SHARED = '+ - * / % == != < <= > >= min max select toBool';
const PRIMITIVES = {
  f32: `${SHARED} negate abs floor sqrt inverseSqrt exp log sin cos toI32 toU32`,
  i32: `${SHARED} & | ^ << >> ~ negate abs toF32`,
  u32: `${SHARED} & | ^ << >> ~ toF32`,
};

describe('the loops over lanes', () => {
  for (const [kind, names] of Object.entries(PRIMITIVES)) {
    it(`mean what the primitives mean, on every pair of edge values of ${kind}`, () => {
      const edges = (kind === 'f32' ? FLOATS : INTEGERS).map((value) => toKind(value, kind));
      const lanes = edges.length ** 2;
      const scalar = (scalarKind, valueAt) => {
        const register = new Register(lanes);
        register.view(scalarKind).set(Array.from({ length: lanes }, (_, lane) => valueAt(lane)));
        return { register, kind: scalarKind };
      };
      const operands = [
        scalar(kind, (lane) => edges[lane % edges.length]),
        scalar(kind, (lane) => edges[Math.floor(lane / edges.length)]),
        scalar('bool', (lane) => lane % 2),
      ];
      const [a, b, c] = operands.map((operand) => [...operand.register.view(operand.kind)]);
      for (const primitive of names.split(' ')) {
        const result = scalar(resultKind(primitive, operands), () => 5);
        primitiveLoop(primitive, result, operands)(1, lanes - 1);
        const expected = a.map((x, i) => (i && i < lanes - 1 ? evaluate(primitive, kind, x, b[i], c[i]) : 5));
        expect([...result.register.view(result.kind)], primitive).to.deep.equal(expected);
      }
    });
  }
});

describe('masks', () => {
  const lanesOf = (mask, visit = 'each') => {
    const lanes = [];
    mask[visit]((start, end) => lanes.push(...Array.from({ length: end - start }, (_, i) => start + i)));
    return lanes;
  };

  it('split, join and cover as sets of lanes do', () => {
    const property = fc.property(fc.int32Array({ min: 0, max: 2, minLength: 1, maxLength: 80 }), (values) => {
      const where = (test) => [...values.keys()].filter((lane) => test(values[lane]));
      const [zeros, rest] = new Mask([0, values.length]).split(values, 0);
      const [ones, twos] = rest.split(values, 1);
      expect(lanesOf(ones)).to.deep.equal(where((value) => value === 1));
      expect(lanesOf(twos.union(zeros))).to.deep.equal(where((value) => value !== 1));
      expect(lanesOf(twos, 'cover')).to.include.members(lanesOf(twos));
      expect(twos.union(zeros).union(ones)).to.deep.include({ runs: [0, values.length], count: values.length });
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('halves', () => {
  it('have their published values', () => {
    const values = [
      [0x0001, 2 ** -24],
      [0x0400, 2 ** -14],
      [0x3555, 0.333251953125],
      [0x7bff, 65504],
      [0xfc00, -Infinity],
    ];
    for (const [bits, value] of values) expect(fromHalfBits(bits)).to.equal(value);
  });

  it('come back unchanged, and a tie between two goes to the even one', () => {
    const wrong = Array.from({ length: 0x7bff }, (_, bits) => bits).filter((bits) => {
      const [value, next] = [fromHalfBits(bits), fromHalfBits(bits + 1)];
      return toHalfBits(value) !== bits || toHalfBits((value + next) / 2) !== bits + (bits & 1);
    });
    expect(wrong).to.deep.equal([]);
  });
});
