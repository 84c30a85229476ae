// Atomic updates, lane by lane. Only storage that other threads can reach needs atomic instructions.
import { times } from '../../../ir/flat/expr.js';
import type { Update } from '../../../ir/flat/statements.js';
import type { Code } from '../binary/code.js';
import { atomic, f32, I32, i32, i32x4, select, V128, v128, type Local, type Wasm } from '../binary/instructions.js';
import type { Accesses } from './accesses.js';
import { addressAt, type AddressMaker } from './addresses.js';
import type { Mask } from './masks.js';
import { fromLanes, SCALAR } from './operations.js';
import { VECTOR_LANES, type Values } from './values.js';

type Place = readonly [offset: number, address: Wasm];

const NATIVE: Partial<Record<Update['operation'], typeof atomic.add>> = {
  Add: atomic.add,
  Sub: atomic.sub,
  And: atomic.and,
  Or: atomic.or,
  Xor: atomic.xor,
  Exchange: atomic.exchange,
  CompareExchangeWeak: atomic.compareExchange,
};
const PRIMITIVES = { Add: '+', Sub: '-', And: '&', Or: '|', Xor: '^', Min: 'min', Max: 'max' } as const;

function combine({ operation, values }: Update, old: Wasm, [operand, comparand]: readonly Wasm[]): Wasm {
  switch (operation) {
    case 'Exchange':
      return operand;
    case 'CompareExchangeWeak':
      return select(operand, old, i32.eq(old, comparand));
    case 'AddFloat':
      return i32.reinterpret(f32.add(f32.reinterpret(old), f32.reinterpret(operand)));
    default:
      return SCALAR[values[0].kind][PRIMITIVES[operation]]!(old, operand);
  }
}

export class Atomics {
  constructor(
    private readonly code: Code,
    private readonly values: Values,
    private readonly addresses: AddressMaker,
    private readonly accesses: Accesses,
    private readonly threaded: boolean,
  ) {}

  update(update: Update, outer: Mask): void {
    const { code, values } = this;
    const [result] = update.results;
    const targets = result ? values.declare(result) : [];
    const scalar = values.laneCount === 1;
    code.set(
      targets,
      targets.map(() => (scalar ? i32.const(0) : values.splat(0))),
    );
    this.accesses.whereValid(update, outer, (mask) => {
      const isSum = update.operation === 'Add' && values.strideOf(update.address[0]) === 0;
      const olds = isSum ? this.addTogether(update, mask) : this.eachLane(update, mask);
      const gathered = (part: number): Wasm => fromLanes((lane) => olds[part * VECTOR_LANES + lane]);
      code.set(
        targets,
        targets.map((_, part) => (scalar ? olds[0] : mask ? v128.and(gathered(part), mask[part]) : gathered(part))),
      );
    });
    if (result) values.bind(result, targets);
  }

  private isContested({ memory }: Update): boolean {
    return this.threaded && memory.space === 'storage';
  }

  private eachLane(update: Update, mask: Mask): Wasm[] {
    const { code, values } = this;
    const exact = this.addresses.exact(update.memory, update.address[0]);
    const branches = mask && this.isContested(update);
    const addresses = mask && !branches ? this.addresses.diverted(exact, mask) : exact;
    const vectors = update.values.map((value) => (values.uniform(value) ? [] : values.vectors(value)));
    return times(values.laneCount, (lane) => {
      const old = code.declare(I32);
      const operands = update.values.map((value, i) => values.wordAt(value, lane, vectors[i]));
      const apply = (): void => this.apply(update, addressAt(addresses, lane), operands, old);
      if (branches) code.if(i32x4.extract(mask[Math.floor(lane / VECTOR_LANES)], lane % VECTOR_LANES), apply);
      else apply();
      return old;
    });
  }

  /** Lanes that add to one word, as those that append do, need only one update. */
  private addTogether(update: Update, mask: Mask): Wasm[] {
    const { code, values } = this;
    const [amount] = update.values;
    const amounts = mask && values.vectors(amount).map((part, i) => code.let(V128, v128.and(part, mask[i])));
    const sums = [i32.const(0)];
    for (let lane = 0; lane < values.laneCount; lane++) {
      sums.push(code.let(I32, i32.add(sums[lane], values.wordAt(amount, lane, amounts))));
    }
    const old = code.declare(I32);
    this.apply(update, addressAt(this.addresses.exact(update.memory, update.address[0]), 0), [sums.pop()!], old);
    return sums.map((sum) => i32.add(old, sum));
  }

  private apply(update: Update, [offset, address]: Place, operands: readonly Wasm[], old: Local): void {
    const { code } = this;
    const contested = this.isContested(update);
    const native = contested && NATIVE[update.operation];
    if (native) return code.set([old], native(offset, address, ...[...operands].reverse()));
    code.set([old], i32.load(offset, address));
    if (!contested) return code.run(i32.store(offset, address, combine(update, old, operands)));
    // A retry means that another thread has got on, so this loop needs no pause.
    code.loop(1, (retry) => {
      const next = code.let(I32, combine(update, old, operands));
      code.leave(retry, i32.eq(next, old));
      const seen = code.let(I32, atomic.compareExchange(offset, address, old, next));
      code.leave(retry, i32.eq(seen, old));
      code.set([old], seen);
    });
  }
}
