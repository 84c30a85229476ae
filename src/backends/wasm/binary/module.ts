import { PARAMETER_COUNT } from './assemble.js';
import { I32, unsigned } from './instructions.js';

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];
const MOST_PAGES = 2 ** 16;

const sized = (bytes: readonly number[]): number[] => [...unsigned(bytes.length), ...bytes];
const name = (text: string): number[] => sized([...text].map((letter) => letter.charCodeAt(0)));
const sectionOfOne = (id: number, entry: readonly number[]): number[] => [id, ...sized([1, ...entry])];

/** A module that imports `host.memory` and exports one function, `run`. */
export function encodeModule(body: readonly number[], sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const limits = sharedMemory ? [3, 0, ...unsigned(MOST_PAGES)] : [0, 0];
  const bodySize = unsigned(body.length);
  const head = [
    ...HEADER,
    ...sectionOfOne(TYPES, [0x60, ...sized(Array<number>(PARAMETER_COUNT).fill(I32)), 1, I32]),
    ...sectionOfOne(IMPORTS, [...name('host'), ...name('memory'), 2, ...limits]),
    ...sectionOfOne(FUNCTIONS, [0]),
    ...sectionOfOne(EXPORTS, [...name('run'), 0, 0]),
    ...[CODE, ...unsigned(1 + bodySize.length + body.length), 1, ...bodySize],
  ];
  const bytes = new Uint8Array(head.length + body.length);
  bytes.set(head);
  bytes.set(body, head.length);
  return bytes;
}
