// Halves for WebGL2, where an atomic would take a sort. `mediump` may keep more digits than a half has, so a value is
// rounded only where they would show as more than accuracy.
import type { Operation } from '../../builtins.js';
import type { Span } from '../../errors.js';
import type { Global, Program } from '../../nodes.js';
import type { Expr, Memory } from '../expr.js';
import type { Expansions } from '../flatten.js';
import type { FlatKernel, Location } from '../statements.js';
import { HalfFlattener } from './flattener.js';
import { bitsOfHalf, HalfPlaces, type HalfPlace } from './places.js';

/** These jump, or give another kind. */
const DISCRETE = /^([<>]=?|[=!]=|%|ceil|convert|floor|fract|frexp|modf|round|sign|step|trunc)$/;
/** GLSL promises nothing for the other built-ins at this precision. */
const MAY_BE_MEDIUMP = /^([-+*]|cross|dot|fma|mix)$/;
const STORED = 0x10000;

/**
 * Takes all stores of halves to a `buffer` that has any lone ones, and is merged into it after the dispatch. It has a word
 * for each half, which is zero until it is given `STORED` and the half's bits.
 */
export interface Overlay extends Global {
  readonly buffer: Global;
}

class OverlaidPlaces extends HalfPlaces {
  readonly overlays = new Map<Global | undefined, Memory>();

  protected override loadBits(place: HalfPlace, at: number, words: Map<Expr, Expr>): Expr {
    const { emitter } = this;
    const bits = super.loadBits(place, at, words);
    const slot = this.inOverlay(place, at);
    const [stored] = slot ? emitter.load(slot, ['u32']) : [];
    return stored ? emitter.graph.choose(emitter.graph.with('==', stored, 0), bits, stored) : bits;
  }

  protected override storeHalves(place: HalfPlace, halves: Map<number, Expr>, span: Span): void {
    const { graph } = this.emitter;
    if (!this.overlays.has((place.root as Memory).global)) return super.storeHalves(place, halves, span);
    for (const [at, half] of halves) {
      const values = [graph.with('|', bitsOfHalf(graph, half), STORED)];
      this.emitter.emit({ op: 'store', ...this.inOverlay(place, at)!, values, span });
    }
  }

  protected storeLoneHalf(): void {
    // The buffer is now in `withLoneHalves`, so this try is thrown away and the next has an overlay.
  }

  private inOverlay(place: HalfPlace, at: number): Location | undefined {
    const root = this.overlays.get((place.root as Memory).global);
    return root && this.locate({ ...place, root, offset: this.indexOfHalf(place, at) });
  }
}

class MediumpFlattener extends HalfFlattener {
  override readonly places = new OverlaidPlaces(this.emitter, this.expansions.indexing);

  protected override memoryOf(global: Global | Overlay, index: number, onHost: boolean): Memory {
    const memory = super.memoryOf(global, index, onHost);
    if (!('buffer' in global)) return memory;
    const overlay = { ...memory, written: true, size: 0 };
    this.places.overlays.set(global.buffer, overlay);
    return overlay;
  }

  protected operand(half: Expr, operation: Operation): Expr {
    if (MAY_BE_MEDIUMP.test(operation)) return this.graph.apply('mediump', half);
    return DISCRETE.test(operation) ? this.round(half) : half;
  }

  protected result(value: Expr, operation: Operation): Expr {
    return operation === 'convert' ? this.round(value) : value;
  }

  private round(value: Expr): Expr {
    return this.graph.apply('fromHalfBits', bitsOfHalf(this.graph, value));
  }
}

const overlaysByProgram = new WeakMap<Program, Overlay[]>();

/** Those that `flattenToMediump` has found the program to need. They have to be bound beside its own variables. */
export function overlaysOf(program: Program): readonly Overlay[] {
  return overlaysByProgram.get(program) ?? [];
}

/**
 * A load has to know if its buffer has an overlay, so the first try may only find out which do. `onHost` removes no
 * store, so a later call for the same program finds no more.
 */
export function flattenToMediump(program: Program, onHost: ReadonlySet<Global>, expansions: Expansions): FlatKernel {
  const overlays = overlaysOf(program);
  const flattener = new MediumpFlattener({ ...program, globals: [...program.globals, ...overlays] }, expansions);
  const kernel = flattener.kernel(onHost);
  const added = [...flattener.places.withLoneHalves].map((buffer) => ({
    ...buffer,
    name: `${buffer.name} overlay`,
    buffer,
  }));
  if (!added.length) return kernel;
  overlaysByProgram.set(program, [...overlays, ...added]);
  return flattenToMediump(program, onHost, expansions);
}
