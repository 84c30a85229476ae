import type { Expr, Memory } from '../../../ir/flat/expr.js';
import type { Statement } from '../../../ir/flat/statements.js';
import { Copier } from './copier.js';
import type { Gang } from './gang.js';
import type { Scalar } from './scalar.js';

/** The scratch memory that stands for workgroup variables, and for the arrays of `invocations` at a time. */
export class Homes {
  private readonly homes = new Map<Memory, Memory>();

  constructor(
    private readonly gang: Gang,
    private readonly invocations: number,
  ) {}

  of(memory: Memory): Memory {
    const { gang, homes } = this;
    const copies = memory.space === 'local' ? gang.roundUp(this.invocations) : 1;
    if (!homes.has(memory)) homes.set(memory, gang.scratch(memory.size * copies));
    return homes.get(memory)!;
  }

  /** Zeroes all that has been asked for. */
  clear(): Statement[] {
    return [...this.homes.values()].map((memory) => this.gang.clear(memory));
  }
}

/** Copies an invocation's code for one gang, whose arrays are interleaved so that one index is one vector. */
export class Placer extends Copier {
  /** `ids` replaces the ids, and `first` is the index of the gang's first invocation among those that have homes. */
  constructor(
    protected readonly gang: Gang,
    private readonly homes: Homes,
    ids: Map<Expr, Expr>,
    protected readonly first: Scalar,
  ) {
    super(gang.graph, ids);
  }

  protected override statement(original: Statement): Statement | Statement[] {
    const { gang } = this;
    const statement = super.statement(original);
    if (!('memory' in statement)) return statement;
    const { memory } = statement;
    if (memory.space === 'workgroup') return { ...statement, memory: this.homes.of(memory) };
    if (memory.space !== 'local') return statement;
    const word = gang.scalar(statement.address[0]);
    const address = this.first.times(memory.size).plus(word.times(gang.size)).plus(gang.lane);
    return { ...statement, memory: this.homes.of(memory), address: [address.expr] };
  }
}
