// Turns word addresses into the byte addresses of a gang's lanes, none of which can trap.
import { splitOffset, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import { PARAMETERS } from '../binary/assemble.js';
import type { Code } from '../binary/code.js';
import { I32, i32, i32x4, V128, v128, type Wasm } from '../binary/instructions.js';
import type { Inputs } from '../inputs.js';
import type { Proved } from '../passes/assumptions.js';
import { REACH } from '../run/heap.js';
import { SCALAR } from './operations.js';
import { VECTOR_LANES, type Values } from './values.js';

/** In words: the most that a constant offset, or the span of a gang's lanes, may add to an address that is clamped. */
const NEAR = REACH / 32;
/** Pointers are kept this many words low, so that the offset in an instruction is never negative. */
const BIAS = 4 * NEAR;
/** The start of a frame takes the stores of lanes that are masked off. */
const SINK_BYTES = 16;

/** `offset` is to be added to each. They step evenly from `first`, or else are in `vectors`. */
export type Addresses = { readonly offset: number } & (
  { readonly first: Wasm; readonly stride: number } | { readonly vectors: readonly Wasm[] }
);

export function addressAt(addresses: Addresses, lane: number): [offset: number, address: Wasm] {
  const { offset } = addresses;
  if ('first' in addresses) return [offset + lane * addresses.stride, addresses.first];
  return [offset, i32x4.extract(addresses.vectors[Math.floor(lane / VECTOR_LANES)], lane % VECTOR_LANES)];
}

export class AddressMaker {
  /** How much of a frame is in use. */
  frameBytes = SINK_BYTES;
  private readonly pointers = new Map<Memory, Wasm>();

  constructor(
    private readonly code: Code,
    private readonly values: Values,
    private readonly inputs: Inputs,
  ) {}

  /** For reading. `activeInRange` says that every lane that runs has its address in range. */
  clamped(memory: Memory, address: Expr, activeInRange: boolean, isMasked = false): Addresses {
    const { code, values } = this;
    const together = this.strideOf(address) !== undefined;
    const safe =
      'original' in memory ||
      (activeInRange && !isMasked) ||
      (together && (activeInRange || address.max < memory.size));
    if (safe) return this.exact(memory, address);
    const [base, offset] = this.split(address);
    const extent = memory.extent.length ? values.scalar(memory.extent[0]) : i32.const(memory.size);
    const limit = i32.add(extent, i32.const(BIAS));
    const shifted = 4 * (BIAS / 2 + offset);
    if (together) {
      const index = SCALAR.u32.min!(
        code.let(I32, i32.add(base ? values.scalar(base) : i32.const(0), i32.const(BIAS / 2))),
        limit,
      );
      return this.fromScalar(memory, index, this.strideOf(address)!, shifted);
    }
    const indices = values
      .vectors(base!)
      .map((part) => i32x4.minU(i32x4.add(part, values.splat(BIAS / 2)), i32x4.splat(limit)));
    return this.fromVectors(memory, indices, shifted);
  }

  exact(memory: Memory, address: Expr): Addresses {
    const { values } = this;
    const [base, offset] = this.split(address);
    const stride = this.strideOf(address);
    const shifted = 4 * (BIAS + offset);
    if (stride === undefined) return this.fromVectors(memory, values.vectors(base!), shifted);
    return this.fromScalar(memory, base ? values.scalar(base) : i32.const(0), stride, shifted);
  }

  /** Sends the lanes outside `mask` to the sink, which spares a branch for each. */
  diverted(addresses: Addresses, mask: readonly Wasm[]): Addresses {
    const { code, values } = this;
    const { offset } = addresses;
    const sink = i32x4.splat(i32.sub(PARAMETERS.frame, i32.const(offset)));
    const vectors = times(values.parts, (part) => {
      const own =
        'first' in addresses ? values.stepping(addresses.first, addresses.stride, part) : addresses.vectors[part];
      return code.let(V128, v128.select(own, sink, mask[part]));
    });
    return { offset, vectors };
  }

  /** In words, if the lanes' addresses step evenly and lie close together. */
  private strideOf(address: Expr): number | undefined {
    const stride = this.values.strideOf(address);
    return stride !== undefined && Math.abs(stride) * this.values.laneCount <= NEAR ? stride : undefined;
  }

  private split(address: Expr): [base: Expr | undefined, offset: number] {
    const [base, offset] = splitOffset(address);
    return Math.abs(offset) <= NEAR ? [base, offset] : [address, 0];
  }

  private fromScalar(memory: Memory, index: Wasm, stride: number, offset: number): Addresses {
    const first = this.code.let(I32, i32.add(this.pointerTo(memory), i32.shl(index, i32.const(2))));
    return { first, stride: 4 * stride, offset };
  }

  private fromVectors(memory: Memory, indices: readonly Wasm[], offset: number): Addresses {
    const pointer = i32x4.splat(this.pointerTo(memory));
    const vectors = indices.map((index) => this.code.let(V128, i32x4.add(pointer, i32x4.shl(index, i32.const(2)))));
    return { vectors, offset };
  }

  private pointerTo(view: Memory | Proved): Wasm {
    const memory = 'original' in view ? view.original : view;
    let pointer = this.pointers.get(memory);
    if (pointer) return pointer;
    if (memory.space === 'workgroup') {
      pointer = i32.add(PARAMETERS.frame, i32.const(this.frameBytes));
      this.frameBytes += 16 * Math.ceil(memory.size / 4);
    } else {
      pointer = i32.load(this.inputs.offsetOf(memory), PARAMETERS.inputs);
    }
    pointer = this.code.pin(I32, i32.sub(pointer, i32.const(4 * BIAS)));
    this.pointers.set(memory, pointer);
    return pointer;
  }
}
