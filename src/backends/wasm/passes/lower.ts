// Leaves only what WebAssembly has instructions for: arithmetic, and words of memory.
import type { BufferBinding, BytesBinding, SamplerBinding } from '../../../core/backend.js';
import { constantOf, times, type Expr, type Memory } from '../../../ir/flat/expr.js';
import type { FlatKernel, Load, Statement, Store } from '../../../ir/flat/statements.js';
import { inWholeWords } from '../../../ir/halves/units.js';
import type { Global } from '../../../ir/nodes.js';
import type { HostBuffer } from '../../host/resources.js';
import { bindingOf, type Inputs } from '../inputs.js';
import type { Allocation } from '../run/heap.js';
import { Copier } from './copier.js';
import { Image, type TextureTraits } from './image.js';
import { FORMULAS } from './math.js';
import { Sampler, type SamplerTraits } from './sampling.js';
import { Scalar } from './scalar.js';
import { encodeTexel } from './texel-formats.js';

/** For each texture and sampler. */
export type Traits = ReadonlyMap<Global, TextureTraits | SamplerTraits>;

/** The bytes in what each of a buffer's extents counts: words, and halves. */
const EXTENT_UNITS = [4, 2];

function supplyBuffer(inputs: Inputs, memory: Memory): void {
  inputs.supply(memory, (request) => {
    const binding = bindingOf<BufferBinding | BytesBinding>(request, memory);
    if (binding.kind === 'bytes') return inWholeWords(binding.bytes);
    return (binding.buffer as HostBuffer<Allocation>).block.address + binding.byteOffset;
  });
  memory.extent.forEach((leaf, i) =>
    inputs.supply(leaf, (request) => {
      const binding = bindingOf<BufferBinding | BytesBinding>(request, memory);
      return Math.ceil((binding.kind === 'bytes' ? binding.bytes : binding).byteLength / EXTENT_UNITS[i]);
    }),
  );
}

class Lowerer extends Copier {
  private readonly images = new Map<Memory, Image>();
  private readonly texels = new Map<Expr, Scalar[]>();
  private readonly scalar = (expr: Expr): Scalar => new Scalar(this.graph, expr);

  constructor(
    { graph, memories }: FlatKernel,
    private readonly inputs: Inputs,
    private readonly traits: Traits,
  ) {
    super(graph);
    for (const memory of memories) {
      if (memory.space === 'storage' || memory.space === 'uniform') supplyBuffer(inputs, memory);
      if (memory.space !== 'texture') continue;
      this.images.set(memory, new Image(graph, inputs, memory, traits.get(memory.global!) as TextureTraits));
    }
  }

  protected override rewrite(expr: Expr): Expr {
    if (expr.op === 'texel') this.texels.set(expr, this.channelsOf(expr));
    if (expr.op === 'channel') return this.texels.get(expr.args[0])![expr.index].expr;
    const formula = expr.op === 'apply' && FORMULAS[expr.primitive];
    if (!formula) return expr;
    const [a, b] = expr.args.map(this.scalar);
    return formula(a, b)?.expr ?? expr;
  }

  protected override statement(statement: Statement): Statement | Statement[] {
    const isAccess = statement.op === 'load' || statement.op === 'store';
    const image = isAccess && this.images.get(statement.memory);
    return image ? this.accessTexel(statement, image) : super.statement(statement);
  }

  private accessTexel(access: Load | Store, image: Image): Statement {
    const { graph } = this;
    const [address, exists] = image.locate(access.address.map(this.map));
    const location = { memory: image.words, address: [address.expr] };
    if (access.op === 'store') {
      const words = encodeTexel(image.format, access.values.map(this.map).map(this.scalar));
      return { ...access, ...location, valid: this.map(access.valid), values: words.map(({ expr }) => expr) };
    }
    const results = times(image.wordsPerTexel, () => graph.capture('u32', access.results[0].level));
    image.decode(results, exists).forEach(({ expr }, i) => this.done.set(access.results[i], expr));
    return { ...access, ...location, valid: exists.expr, results };
  }

  private channelsOf({ operation, memory, sampler, args }: Extract<Expr, { op: 'texel' }>): Scalar[] {
    const image = this.images.get(memory)!;
    if (operation === 'load') return image.read(...image.locate(args));
    const clamp = (key: 'lodMinClamp' | 'lodMaxClamp'): Scalar =>
      this.scalar(
        this.inputs.leaf(
          `${sampler!.name} ${key}`,
          (request) => bindingOf<SamplerBinding>(request, sampler!).sampler[key],
          'f32',
        ),
      );
    const traits = this.traits.get(sampler!.global!) as SamplerTraits;
    const filter = new Sampler(image, traits, [clamp('lodMinClamp'), clamp('lodMaxClamp')]);
    const operands = args.map(this.scalar);
    return operation === 'sample'
      ? filter.sample({ coords: operands.slice(0, 3), layer: operands[3], offsets: operands.slice(5) }, operands[4])
      : filter.gather(
          { coords: operands.slice(1, 3), layer: operands[3], offsets: operands.slice(4) },
          constantOf(args[0])!,
        );
  }
}

export function lower(kernel: FlatKernel, inputs: Inputs, traits: Traits): FlatKernel {
  return { ...kernel, body: new Lowerer(kernel, inputs, traits).copy(kernel.body) };
}
