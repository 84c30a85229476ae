// Loads and stores for a gang.
import { splitOffset, times, type Expr } from '../../../ir/flat/expr.js';
import type { Load, Location, Store } from '../../../ir/flat/statements.js';
import type { Code } from '../binary/code.js';
import { f32, i32, select, V128, v128, type Wasm } from '../binary/instructions.js';
import { addressAt, type Addresses, type AddressMaker } from './addresses.js';
import { allOf, anyOf, type Mask } from './masks.js';
import { typeOf, VECTOR_LANES, type Values } from './values.js';

const isConsecutive = (addresses: Addresses): boolean => 'stride' in addresses && addresses.stride === 4;
const isTrue = (condition: Expr): boolean => condition.op === 'constant' && condition.value === 1;

type Read = Extract<Expr, { op: 'read' }>;

/** Its place among the four words that it may be loaded with. */
const wordOf = ({ args }: Read): number => splitOffset(args[0])[1] & 3;

/** For each read among `exprs`, those that lie in the same four words. */
export function groupReads(exprs: readonly Expr[]): Map<Expr, Read[]> {
  const byPlace = new Map<string, Read[]>();
  const groups = new Map<Expr, Read[]>();
  for (const expr of exprs) {
    if (expr.op !== 'read') continue;
    const [base, offset] = splitOffset(expr.args[0]);
    const place = `${expr.memory.name} ${base?.id} ${offset >> 2}`;
    const group = byPlace.get(place) ?? [];
    group.push(expr);
    byPlace.set(place, group);
    groups.set(expr, group);
  }
  return groups;
}

export class Accesses {
  constructor(
    private readonly code: Code,
    private readonly values: Values,
    private readonly addresses: AddressMaker,
  ) {}

  /** `beside` are the reads of the same four words, this one included, that the same region needs. */
  read(expr: Read, beside: readonly Read[]): void {
    const { code, values } = this;
    if (values.isBound(expr)) return;
    const addresses = this.addresses.clamped(expr.memory, expr.args[0], false);
    const [offset, address] = addressAt(addresses, 0);
    if (values.strideOf(expr) === 0) return values.bindLoaded(expr, address, offset);
    const columns = this.gatherColumns({ ...addresses, offset: addresses.offset - 4 * wordOf(expr) }, beside.length);
    for (const read of columns ? beside : [expr]) {
      const loaded = (part: number): Wasm => columns?.[part][wordOf(read)] ?? this.gather(addresses, 0, part);
      values.bind(
        read,
        times(values.parts, (part) => code.let(V128, loaded(part))),
      );
    }
  }

  load({ memory, address, valid, results }: Load, mask: Mask): void {
    const { code, values } = this;
    const sure = isTrue(valid);
    const addresses = this.addresses.clamped(memory, address[0], sure, !!mask);
    const columns = values.strideOf(results[0]) === 0 ? undefined : this.gatherColumns(addresses, results.length);
    results.forEach((result, word) => {
      if (values.strideOf(result) === 0) {
        const [offset, at] = addressAt(addresses, 0);
        if (sure) return values.bindLoaded(result, at, offset + 4 * word);
        const set = result.kind === 'f32' ? f32 : i32;
        const loaded = select(set.load(offset + 4 * word, at), set.const(0), values.scalar(valid));
        return values.bind(result, [code.let(typeOf(result), loaded)]);
      }
      const inRange = sure ? undefined : values.vectors(valid);
      const parts = times(values.parts, (part) => columns?.[part][word] ?? this.gather(addresses, word, part));
      values.bind(
        result,
        parts.map((loaded, part) => code.let(V128, inRange ? v128.and(loaded, inRange[part]) : loaded)),
      );
    });
  }

  store(store: Store, outer: Mask): void {
    const { code, values } = this;
    this.whereValid(store, outer, (mask) => {
      const addresses = this.addresses.exact(store.memory, store.address[0]);
      if ([...store.address, ...store.values].every((expr) => values.strideOf(expr) === 0)) {
        const [offset, at] = addressAt(addresses, 0);
        return store.values.forEach((value, word) =>
          code.run(i32.store(offset + 4 * word, at, values.wordAt(value, 0))),
        );
      }
      const words = store.values.map((value) => values.vectors(value));
      const direct = (): void => this.scatter(addresses, words);
      const masked = (): void => this.scatter(this.addresses.diverted(addresses, mask!), words);
      if (!mask) direct();
      else if (isConsecutive(addresses)) code.if(allOf(mask), direct, masked);
      else masked();
    });
  }

  /** Emits code for the lanes that run and are in range, if there are any. */
  whereValid({ valid }: Location, mask: Mask, emit: (mask: Mask) => void): void {
    const { code, values } = this;
    if (isTrue(valid)) return emit(mask);
    const uniform = values.uniform(valid);
    if (uniform) return code.if(uniform, () => emit(mask));
    const both = values.vectors(valid).map((part, i) => (mask ? code.let(V128, v128.and(part, mask[i])) : part));
    code.if(anyOf(both), () => emit(both));
  }

  /** Where enough of them are `wanted`, loads four words for each lane at once. Gives each part's four columns. */
  private gatherColumns(addresses: Addresses, wanted: number): Wasm[][] | undefined {
    if (wanted < 3 || ('stride' in addresses && (addresses.stride === 0 || addresses.stride === 4))) return undefined;
    const row = (lane: number): Wasm => this.code.let(V128, v128.load(...addressAt(addresses, lane)));
    return times(this.values.parts, (part) =>
      this.transpose(times(VECTOR_LANES, (lane) => row(part * VECTOR_LANES + lane))),
    );
  }

  private gather(addresses: Addresses, word: number, part: number): Wasm {
    const at = (lane: number): [number, Wasm] => {
      const [offset, address] = addressAt(addresses, part * VECTOR_LANES + lane);
      return [offset + 4 * word, address];
    };
    if (isConsecutive(addresses)) return v128.load(...at(0));
    if ('stride' in addresses && !addresses.stride) return v128.loadSplat(...at(0));
    return [1, 2, 3].reduce((vector, lane) => v128.loadLane(...at(lane), vector, lane), v128.loadFirst(...at(0)));
  }

  /** `words` has the parts of each word that a lane stores. */
  private scatter(addresses: Addresses, words: readonly (readonly Wasm[])[]): void {
    const { code } = this;
    for (let part = 0; part < this.values.parts; part++) {
      const vectors = words.map((parts) => parts[part]);
      const places = times(VECTOR_LANES, (lane) => addressAt(addresses, part * VECTOR_LANES + lane));
      if (vectors.length === 1 && isConsecutive(addresses)) {
        code.run(v128.store(...places[0], vectors[0]));
      } else if (vectors.length === VECTOR_LANES) {
        this.transpose(vectors).forEach((row, lane) => code.run(v128.store(...places[lane], row)));
      } else {
        places.forEach(([offset, at], lane) =>
          code.run(vectors.map((vector, word) => v128.storeLane(offset + 4 * word, at, vector, lane))),
        );
      }
    }
  }

  private transpose([a, b, c, d]: readonly Wasm[]): Wasm[] {
    return [0, 2].flatMap((lane) => {
      const pairs = [lane, lane + 4, lane + 1, lane + 5];
      const [front, back] = [v128.shuffle(a, b, pairs), v128.shuffle(c, d, pairs)].map((half) =>
        this.code.let(V128, half),
      );
      return [v128.shuffle(front, back, [0, 1, 4, 5]), v128.shuffle(front, back, [2, 3, 6, 7])];
    });
  }
}
