// Which parts a kernel needs.
import { primitiveOf } from '../../ir/flat/flatten.js';
import { walk, walkProgram, type Instruction, type Program, type Value } from '../../ir/nodes.js';
import type { PointerType, ScalarKind, ScalarType } from '../../ir/types.js';
import { libraryFor } from './glsl/math.js';
import {
  arrays,
  atomics,
  floatAddition,
  formulas,
  general,
  loops,
  MissingPart,
  rareFormulas,
  rareTextures,
  sampling,
  textures,
  type Part,
} from './parts.js';
import { isPacked } from './textures/texture.js';

/** Those of ir/rare-formulas.ts. */
const RARE_BUILTINS = /pack|Bit|Zeros|F16|frexp|modf|determinant/i;

function holdsCut(loop: Instruction): boolean {
  let found = false;
  walk([loop], ({ op }) => (found ||= op === 'barrier' || op === 'atomic'));
  return found;
}

function isCastFromFloat(value: Value): boolean {
  return value.op === 'compute' && (value.args[0].type as ScalarType).kind === 'f32';
}

/** All that its source shows. Only a plan shows whether it needs records, or whether its barriers stay. */
function partsFor(program: Program): Set<Part<unknown>> {
  const parts = new Set<Part<unknown>>();
  for (const { type } of program.globals) {
    if (type.form !== 'pointer') parts.add(type.form === 'texture' ? textures : sampling);
    if (type.form === 'texture' && type.storage && isPacked(type.storage.format)) parts.add(rareTextures);
  }
  let waits = false;
  walkProgram(program, (node) => {
    // The retry loop that adds floats uses its results, but becomes one atomic that gives none.
    waits ||= node.op === 'barrier' || node.args.some((arg) => arg.op === 'atomic' && !/Load|Weak/.test(arg.operation));
    if (node.op === 'loop' && !holdsCut(node)) parts.add(loops);
    if (node.op === 'atomic') parts.add(atomics);
    if (node.op === 'atomic' && node.args[2] && isCastFromFloat(node.args[2])) parts.add(floatAddition);
    const picks = node.op === 'extract' || node.op === 'access';
    if (picks && node.args[1].op !== 'constant' && !/storage|workgroup/.test((node.args[0].type as PointerType).space))
      parts.add(arrays);
    if (node.op !== 'compute' || node.operation === 'convert' || node.operation === 'bitcast') return;
    const primitive = primitiveOf(node);
    const formula = RARE_BUILTINS.test(node.operation) ? rareFormulas : formulas;
    const part = primitive ? libraryFor(primitive, (node.args[0].type as { kind: ScalarKind }).kind) : formula;
    if (part) parts.add(part);
  });
  if (waits && parts.has(atomics)) parts.add(general);
  return parts;
}

/** Fetches the parts that the source calls for together with the first that `compile` finds missing, and then any more. */
export async function withParts<Result>(program: Program, compile: () => Result): Promise<Result> {
  const parts = partsFor(program);
  for (;;) {
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof MissingPart)) throw error;
      parts.add(error.part);
    } finally {
      await Promise.all([...parts].map((part) => part.load()));
    }
  }
}
