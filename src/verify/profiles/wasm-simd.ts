// A browser from before WebAssembly SIMD, to which a module that uses it is invalid.
import type { Patches } from './patches.js';

const CODE_SECTION = 10;
const V128 = 0x7b;
const [BULK_PREFIX, SIMD_PREFIX, ATOMIC_PREFIX] = [0xfc, 0xfd, 0xfe];
/** How many numbers follow each instruction with the bulk prefix, after the eight conversions. */
const BULK_IMMEDIATES = [2, 1, 2, 1, 2, 1, 2, 1, 1, 1];

/** The ranges of plain opcodes that are followed by numbers, and by how many. */
const IMMEDIATES = [
  [0x02, 0x04, 1], // blocks
  [0x0c, 0x0d, 1], // branches
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x20, 0x26, 1], // variables and tables
  [0x28, 0x3e, 2], // loads and stores
  [0x3f, 0x42, 1], // the memory's size, and integer constants
  [0xd0, 0xd0, 1], // ref.null
  [0xd2, 0xd2, 1], // ref.func
];

class Reader {
  /** It starts after the magic number and the version. */
  at = 8;

  constructor(readonly bytes: Uint8Array) {}

  /** Reads a LEB128 number, as if it were unsigned. */
  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  /** Reads a length, and gives the place that many bytes after it. */
  end(): number {
    return this.number() + this.at;
  }

  skipImmediates(opcode: number): void {
    let count = IMMEDIATES.find(([first, last]) => opcode >= first && opcode <= last)?.[2] ?? 0;
    if (opcode === 0x0e) count = this.number() + 1;
    else if (opcode === 0x1c) count = this.number();
    else if (opcode === 0x43 || opcode === 0x44) this.at += opcode === 0x43 ? 4 : 8;
    else if (opcode === BULK_PREFIX) count = BULK_IMMEDIATES[this.number() - 8] ?? 0;
    else if (opcode === ATOMIC_PREFIX) count = this.number() === 3 ? 1 : 2;
    while (count--) this.number();
  }
}

function functionUsesSimd(reader: Reader): boolean {
  const end = reader.end();
  for (let groups = reader.number(); groups--;) {
    reader.number();
    if (reader.number() === V128) return true;
  }
  while (reader.at < end) {
    const opcode = reader.bytes[reader.at++];
    if (opcode === SIMD_PREFIX) return true;
    reader.skipImmediates(opcode);
  }
  return false;
}

/** Whether a valid module has a vector instruction or a local vector. */
function usesSimd(bytes: Uint8Array): boolean {
  const reader = new Reader(bytes);
  while (reader.at < bytes.length) {
    const [section, end] = [reader.number(), reader.end()];
    for (let functions = section === CODE_SECTION ? reader.number() : 0; functions--;) {
      if (functionUsesSimd(reader)) return true;
    }
    reader.at = end;
  }
  return false;
}

export function removeWasmSimd(patches: Patches): void {
  const { validate } = WebAssembly;
  /** A module with SIMD becomes one with no bytes, which the browser refuses in its own way. */
  function screened<Source>(source: Source): Source | Uint8Array<ArrayBuffer> {
    if (!(source instanceof ArrayBuffer || ArrayBuffer.isView(source))) return source;
    const bytes = ArrayBuffer.isView(source)
      ? new Uint8Array(source.buffer as ArrayBuffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source);
    return validate(bytes) && usesSimd(bytes) ? new Uint8Array(0) : source;
  }
  for (const name of ['validate', 'compile', 'instantiate', 'Module']) {
    patches.screenArguments(WebAssembly, name, ([source, ...rest]) => [screened(source), ...rest]);
  }
}
