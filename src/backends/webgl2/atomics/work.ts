import type { Gpu } from '../device/gpu.js';
import type { Uniforms } from '../device/pass.js';
import { log2Width, sheetShapeFor, spanOf, type Rect, type Sheet, type SheetFormat } from '../device/sheet.js';
import { OWN_INDEX, listReader, listUniforms } from '../device/words.js';
import { HEADER } from '../glsl/header.js';
import { spreadOf, type AtomicJob, type Spread } from './job.js';
import { flipOf, foldGlsl } from './operations.js';

/** In nanoseconds on a slow device. A fragment here makes up to a few hundred fetches. */
const FRAGMENT_COST = 400;

/** A pass's own inputs, which are declared for it: a number as an `int`, and a sheet as by `listReader`. */
export type Inputs = Record<string, Sheet | number>;

/** The declarations of some inputs, and their uniforms. */
export function declare(inputs: Inputs): [glsl: string, uniforms: Uniforms] {
  const uniforms: Uniforms = {};
  const lines = Object.entries(inputs).map(([name, value]) => {
    Object.assign(uniforms, typeof value === 'number' ? { [name]: value } : listUniforms(name, value));
    return typeof value === 'number' ? `uniform int ${name};\n` : listReader(name);
  });
  return [`${HEADER}const uint NONE = 0xffffffffu;\n${lines.join('')}`, uniforms];
}

/**
 * The passes of one job, and their scratch sheets. A pass is given as the body of a function from `int index`, its
 * texel, to a `uvec4`. It sees `foldGlsl` and the job's numbers. Texels past the end of a list hold garbage.
 */
export class Work {
  readonly spread: Spread;
  private readonly scratch = new Set<Sheet>();

  constructor(
    readonly gpu: Gpu,
    readonly job: AtomicJob,
  ) {
    this.spread = spreadOf(job);
  }

  acquire({ width, height }: { width: number; height: number }, format: SheetFormat): Sheet {
    const sheet = this.gpu.acquire(width, height, format);
    this.scratch.add(sheet);
    return sheet;
  }

  list(length: number, format: SheetFormat = 'rgba32ui'): Sheet {
    return this.acquire(sheetShapeFor(length, this.gpu.abilities.maxTextureSize), format);
  }

  /** Releases every scratch sheet but these. */
  keepOnly(...kept: (Sheet | undefined)[]): void {
    for (const sheet of this.scratch) {
      if (!kept.includes(sheet) && this.scratch.delete(sheet)) this.gpu.release(sheet);
    }
  }

  /** Fills a new list. */
  map(length: number, inputs: Inputs, body: string, functions?: string, format?: SheetFormat): Sheet {
    return this.fill(this.list(length, format), inputs, body, functions);
  }

  /** Applies totals to the destination. `body` sees the texel's addresses as `words`, and gives a total for each. */
  update(inputs: Inputs, body: string, functions = ''): void {
    const { job } = this;
    const { firstTexel, texelCount } = this.spread;
    const rect = spanOf(firstTexel, firstTexel + texelCount - 1, job.destination.width);
    const next = this.acquire(job.destination, 'rgba32ui');
    const applying = `uvec4 old = destination(index);
  if (index < firstTexel || index >= firstTexel + texelCount) return old;
  uvec4 total = totals(index - firstTexel, uvec4(4 * index) + uvec4(0, 1, 2, 3));
  return uvec4(apply(old.x, total.x), apply(old.y, total.y), apply(old.z, total.z), apply(old.w, total.w));`;
    this.fill(next, inputs, applying, `${functions}uvec4 totals(int index, uvec4 words) {\n  ${body}\n}\n`, rect);
    this.scratch.delete(next);
    job.destination.commit(next, rect);
  }

  fill(target: Sheet, inputs: Inputs, body: string, functions = '', rect?: Rect): Sheet {
    const code = `${functions}out uvec4 result;
uvec4 compute(int index) {
  ${body}
}
void main() {
  result = compute(ownIndex());
}`;
    this.draw([target], inputs, code, rect);
    return target;
  }

  /** `code` is the rest of the shader, after what every pass sees. */
  draw(targets: Sheet[], inputs: Inputs, code: string, rect?: Rect): void {
    const { job } = this;
    const { records, destination, count, firstWord } = job;
    const shared = { records, destination: destination.sheet, count, firstWord, ...this.spread };
    const [declarations, uniforms] = declare({ ...shared, ...inputs });
    this.gpu.draw({
      fragment: declarations + OWN_INDEX + foldGlsl(job.operation) + code,
      uniforms: { ...uniforms, flip: flipOf(job), targetShift: log2Width(targets[0]) },
      targets,
      rect,
      cost: FRAGMENT_COST,
    });
  }
}
