// A known-answer test of all that this backend asks of a device. Drivers offer things that do not work, so
// `Gpu.abilities` is cut down to what does. Each shader costs start-up time: keep them few and small.
import { times } from '../../../ir/flat/expr.js';
import { HEADER } from '../glsl/header.js';
import type { Gpu } from './gpu.js';
import type { Pass } from './pass.js';
import { WORDS_PER_TEXEL, wholeOf, type Sheet, type SheetFormat } from './sheet.js';

/** More than the 65,535 at which some drivers silently leave a loop. */
const LONG_LOOP = 70_000;
const ERROR_FLAGS = 6;

/** Every result is exact in 32 bits, so no way of rounding can excuse a difference. */
function arithmeticShader(targets: number): string {
  const each = (line: (index: number) => string): string => times(targets, line).join('');
  return `${HEADER}uniform usampler2D source;
${each((i) => `layout(location = ${i}) out uvec4 result${i};\n`)}void main() {
  uvec4 given = texelFetch(source, ivec2(0), 0);
  vec2 floats = uintBitsToFloat(given.zw);
  float product = floats.x * floats.y;
  uint mixed = given.x * given.y + given.x / 7u;
  int shifted = int(given.x) >> 3;
  uint turns = 0u;
  for (uint state = given.y; turns < ${LONG_LOOP}u && state != 0u; state *= 69069u) turns++;
  uvec4 answers = uvec4(mixed, shifted, floatBitsToUint(product * 1e30 > 1e30 ? product - 2.0 : 0.0), turns);
${each((i) => `  result${i} = answers + ${i}u;\n`)}}`;
}

/** Two points, which carry each of two texels to the other's place. */
const POINT_VERTEX = `${HEADER}uniform usampler2D source;
flat out uvec4 value;
void main() {
  value = texelFetch(source, ivec2(gl_VertexID, 0), 0);
  gl_Position = vec4(0.5 - float(gl_VertexID), 0, 0, 1);
  gl_PointSize = 1.0;
}`;

const POINT_FRAGMENT = `${HEADER}flat in uvec4 value;
out uvec4 result;
void main() { result = value; }`;

function copyShader(u: 'u' | ''): string {
  return `${HEADER}uniform ${u}sampler2D source;
out ${u}vec4 result;
void main() { result = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }`;
}

/** One run of the test. Runs have different data, so that a stale result cannot pass. */
class Trial {
  /** Normal floats that use all their bits. */
  private readonly words: Uint32Array;
  private readonly sheets: Sheet[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly run: number,
  ) {
    this.words = new Uint32Array(8).map((_, i) => (Math.imul(8 * run + i + 1, 0x9e3779b9) & 0xbfffffff) | 0x1000001);
  }

  /** Gives the iterations that the long loop ran, or nothing if any of `count` targets has a wrong answer. */
  async computes(count: number): Promise<number | undefined> {
    const [a, b] = [(this.words[0] | 0x80000000) >>> 0, this.words[1]];
    const [x, y] = [4097, 4095 - 2 * this.run];
    const floats = new Uint32Array(Float32Array.of(x, y, x * y - 2).buffer);
    const source = this.copyOf('rgba32ui', Uint32Array.of(a, b, floats[0], floats[1], 0, 0, 0, 0));
    const targets = times(count, () => this.sheet('rgba32ui'));
    const results = await this.results({ fragment: arithmeticShader(count), uniforms: { source }, targets });
    const turns = results[0]?.[3];
    const expected = [Math.imul(a, b) + Math.floor(a / 7), a >> 3, floats[2], turns];
    const isRight = (words: Uint32Array, i: number): boolean =>
      expected.every((word, at) => (word + i) >>> 0 === words[at]);
    return results.every(isRight) ? turns : undefined;
  }

  /** Whether a format survives an upload, a copy, a shader and a read. */
  async holds(format: SheetFormat): Promise<boolean> {
    const words = this.words.subarray(0, 2 * WORDS_PER_TEXEL[format]);
    const [result] = await this.results({
      fragment: copyShader(format.endsWith('ui') ? 'u' : ''),
      uniforms: { source: this.copyOf(format, words) },
      targets: [this.sheet(format)],
    });
    return `${result}` === `${words}`;
  }

  /** Whether points carry what the vertex stage reads, and spare the channels that are masked. */
  async scatters(): Promise<boolean> {
    const { words } = this;
    const colorMask = [0, 1, 2, 3].map((channel) => channel % 2 === this.run);
    const [result] = await this.results({
      vertex: POINT_VERTEX,
      fragment: POINT_FRAGMENT,
      uniforms: { source: this.sheet('rgba32ui', words) },
      targets: [this.sheet('rgba32ui', words)],
      points: 2,
      colorMask,
    });
    return words.every((word, i) => result?.[i] === (colorMask[i % 4] ? words[i ^ 4] : word));
  }

  close(): void {
    for (const sheet of this.sheets) this.gpu.sheets.delete(sheet);
  }

  private sheet(format: SheetFormat, words?: Uint32Array): Sheet {
    const sheet = this.gpu.acquire(2, 1, format);
    if (words) this.gpu.upload(sheet, wholeOf(sheet), words);
    this.sheets.push(sheet);
    return sheet;
  }

  private copyOf(format: SheetFormat, words: Uint32Array): Sheet {
    const copy = this.sheet(format);
    this.gpu.copy(this.sheet(format, words), copy);
    return copy;
  }

  /** The words of each target, or no targets if the device refuses the pass. */
  private async results(pass: Pass): Promise<Uint32Array[]> {
    const { gpu } = this;
    try {
      await gpu.prepare(pass.fragment, pass.vertex);
      gpu.draw(pass);
      const reads = pass.targets.map((sheet) => gpu.read(sheet));
      // What was refused shows in the answer. Left set, its error would be blamed on another pass.
      for (let flags = ERROR_FLAGS; flags-- && gpu.gl.getError(););
      return (await Promise.all(reads)).map((bytes) => new Uint32Array(bytes.buffer));
    } catch {
      gpu.assertAlive();
      return [];
    }
  }
}

/** Cuts `gpu.abilities` down to what works, and gives the reason if too little does. */
export async function prove(gpu: Gpu): Promise<string | undefined> {
  const { abilities } = gpu;
  const needed: SheetFormat[] = ['rg32ui', 'r32ui', 'rgba8'];
  // Some devices are right only the first time.
  for (const run of [0, 1]) {
    const trial = new Trial(gpu, run);
    // All at once, so that they share one wait for the device.
    const [firstTurns, floatTargets, points, ...held] = await Promise.all([
      trial.computes(abilities.maxAttachments),
      abilities.floatTargets && trial.holds('rgba32f'),
      abilities.points && trial.scatters(),
      ...needed.map((format) => trial.holds(format)),
    ]);
    let turns = firstTurns;
    while (turns === undefined && abilities.maxAttachments > 1)
      turns = await trial.computes((abilities.maxAttachments >>= 1));
    const when = run ? ', on the second run' : '';
    if (turns === undefined) return `exact 32-bit arithmetic gives wrong answers${when}`;
    if (held.includes(false)) return `${needed[held.indexOf(false)]} textures do not keep their data${when}`;
    Object.assign(abilities, { floatTargets, points });
    if (turns < LONG_LOOP) abilities.loopCap = Math.min(abilities.loopCap, turns);
    trial.close();
  }
  return undefined;
}
