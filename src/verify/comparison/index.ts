import type { HostBinding, Mismatch, VerifyOptions } from '../../core/verification-types.js';
import { DownlevelError } from '../../ir/errors.js';
import { sourceError } from '../../ir/source-errors.js';
import type { Global } from '../../ir/nodes.js';
import { valuesPerAddress } from '../addresses.js';
import { describeInvocation } from '../invocations.js';
import type { Replay } from '../replay.js';
import { AsSet } from './as-set.js';
import { InPlace } from './in-place.js';
import { bytesOf, layoutOf } from './layout.js';
import { Output, type Pace } from './output.js';
import { Score } from './score.js';

/** What came of comparing one binding. */
export interface Judgement {
  readonly checked: number;
  readonly inconclusive: number;
  readonly mismatch?: Mismatch;
  /** With a mismatch, the reference's bytes. */
  readonly expected?: Uint8Array;
}

async function scoreOf(output: Output, sampled: boolean, pace: Pace): Promise<Score> {
  const score = new Score();
  const inPlace = new InPlace(output, score, sampled);
  const compareInPlace = (first: number, end: number): void | Promise<void> =>
    pace(end - first, (from, to) => inPlace.compare(first + from, first + to));
  let done = 0;
  for (const list of output.shadow.isSet ? output.layout.lists : []) {
    await compareInPlace(done, list.first);
    await new AsSet(output, list, score).compare(pace);
    done = list.first + list.stride * list.count;
  }
  await compareInPlace(done, output.layout.count);
  inPlace.finish();
  return score;
}

/** With no more digits than it takes to tell one f32 from the next. */
function printValue(value: number): string {
  if (Number.isInteger(value)) return String(value);
  const roundings = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(roundings.find((rounded) => Math.fround(rounded) === value) ?? value);
}

function mismatchOf(replay: Replay, global: Global, output: Output, { first, wrong }: Score): Mismatch {
  const { expectedAt, actualAt: index, inSet } = first!;
  const [expected, actual, bound] = [output.expected(expectedAt), output.actual(index), output.allowanceAt(expectedAt)];
  const path = global.name + output.layout.pathOf(index);
  const writer = output.writerOf(expectedAt);
  const invocation = writer ? replay.invocations.idOf(writer) : undefined;
  const margin = bound > 0 && output.layout.isFloat(expectedAt) ? ` ± ${+bound.toPrecision(2)}` : '';
  const value = printValue(expected) + margin;
  const claim = inSet
    ? `in any order of the elements the reference has ${value} in its place`
    : `the reference ${writer ? 'gives' : 'leaves it as'} ${value}`;
  const others = wrong - 1;
  const rest = others ? `; ${others} other ${others > 1 ? 'values differ' : 'value differs'}` : '';
  const message = `${path} is ${printValue(actual)} on the device, but ${claim}${invocation ? `, from ${describeInvocation(invocation)}` : ''}${rest}`;
  const store = writer
    ? replay.histories.get(global)!.writerOf(Math.floor(expectedAt / output.valuesPerAddress))
    : undefined;
  const error = store
    ? sourceError('mismatch', message, replay.source, store.span)
    : new DownlevelError('mismatch', message);
  return Object.assign(
    error,
    { binding: global.name, index, path, expected, actual, bound, others },
    invocation && { invocation },
  );
}

/** The reference's bytes where the sample wrote, and the device's elsewhere. */
function fillGaps(output: Output): Uint8Array {
  const { bytes, layout, valuesPerAddress: stride } = output;
  const width = (bytes.actual.length / layout.count) * stride;
  for (let index = 0, at = 0; index < layout.count; index += stride, at += width) {
    if (!output.writerOf(index))
      for (let byte = at; byte < at + width; byte++) bytes.expected[byte] = bytes.actual[byte];
  }
  return bytes.expected;
}

/** Compares a binding, as the device left it, with a replay. */
export async function judge(
  replay: Replay,
  global: Global,
  after: HostBinding,
  { tolerance, outliers = 0 }: VerifyOptions,
  pace: Pace,
): Promise<Judgement> {
  const bytes = { expected: replay.outputs.get(global)!, actual: bytesOf(after) };
  const writers = replay.histories.get(global)?.writes?.invocations;
  const output = new Output(
    layoutOf(global, after),
    bytes,
    replay.shadows.of(global)!,
    writers,
    valuesPerAddress(global),
    tolerance,
  );
  const score = await scoreOf(output, replay.sampled, pace);
  const { checked, inconclusive, wrong } = score;
  const compared = replay.sampled ? checked + inconclusive : output.layout.count;
  if (wrong <= compared * outliers) return { checked, inconclusive };
  const mismatch = mismatchOf(replay, global, output, score);
  return { checked, inconclusive, mismatch, expected: replay.sampled ? fillGaps(output) : bytes.expected };
}
