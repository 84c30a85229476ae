// The texture built-ins.
import type { SamplerState } from '../../../core/backend.js';
import { textureArgument, type Global, type TextureCall, type TextureRole, type Triple } from '../../../ir/nodes.js';
import type { ScalarType, TextureType } from '../../../ir/types.js';
import type { CpuTexture, Level } from '../resources.js';
import { Sampling } from '../sampling.js';
import type { Machine } from './machine.js';
import { temporariesFor } from './pointers.js';
import type { Register } from './registers.js';

export interface BoundTexture {
  readonly texture: CpuTexture;
  readonly levels: readonly Level[];
}

/** A texture or sampler variable, and what is bound to it while a batch runs. */
export interface Handle<Bound = BoundTexture | SamplerState> {
  readonly global: Global;
  bound: Bound;
}

interface Arguments {
  readonly image: Handle<BoundTexture>;
  readonly sampler: Handle<SamplerState>;
  readonly type: TextureType;
  /** All that are not handles. */
  readonly operands: readonly Register[];
  /** The scalars of one argument, filled up to `count` with zeros. */
  scalars(role: TextureRole, count?: number): Register[];
}

const NO_SIZE: Triple = [0, 0, 0];

/** Emits the index of the texel that a load or store names, or -1. */
function texelAddress(machine: Machine, node: TextureCall, { image, type, scalars }: Arguments): Register {
  const coords = scalars('coords', 3);
  if (type.dimension === '2d_array') [coords[2]] = scalars('layer');
  const operands = [...coords, ...scalars('level')];
  const [xs, ys, zs, levelIndices] = operands.map(({ bits }) => bits);
  const address = machine.temporary();
  const out = address.bits;
  machine.emitPure([address], operands, (start, end) => {
    const { levels } = image.bound;
    for (let i = start; i < end; i++) {
      out[i] = -1;
      if (levelIndices[i] >>> 0 >= levels.length) continue;
      const { size, first } = levels[levelIndices[i]];
      const x = xs[i];
      const y = ys[i];
      const z = zs[i];
      if ((x | y | z) >= 0 && x < size[0] && y < size[1] && z < size[2])
        out[i] = first + (z * size[1] + y) * size[0] + x;
    }
  });
  const mode = node.operation === 'Store' ? 'write' : 'read';
  machine.emitEffect(
    [],
    [address],
    machine.listener.access?.({ node, global: image.global, mode, address, offsets: [0] }),
  );
  return address;
}

function query(machine: Machine, node: TextureCall, { image, scalars }: Arguments, results: Register[]): void {
  const [level] = scalars('level');
  machine.emitPure(results, [level], (start, end) => {
    const { levels } = image.bound;
    for (let i = start; i < end; i++) {
      const size = levels[level.unsigned[i]]?.size ?? NO_SIZE;
      if (node.operation === 'Dimensions') for (let k = 0; k < results.length; k++) results[k].bits[i] = size[k];
      else results[0].bits[i] = node.operation === 'NumLayers' ? size[2] : levels.length;
    }
  });
}

function sample(machine: Machine, node: TextureCall, args: Arguments, results: Register[]): void {
  const { image, sampler, type, operands, scalars } = args;
  const coords = scalars('coords', 3);
  const [level] = scalars('level');
  const [component] = scalars('component');
  const layerType = textureArgument(node, 'layer')?.type as ScalarType | undefined;
  const layers = scalars('layer')[0].view(layerType?.kind ?? 'i32');
  const outputs = results.map((result) => result.view(type.kind));
  const offset = scalars('offset', 3).map(({ bits }) => bits[0]);
  const sampling = new Sampling(type.dimension, offset, machine.listener.samplingError?.bind(machine.listener));
  machine.emitEffect(results, [...operands, machine.constant(0)], (start, end) => {
    sampling.bind(image.bound.texture, image.bound.levels, sampler.bound);
    for (let i = start; i < end; i++) {
      sampling.aim(coords[0].floats[i], coords[1].floats[i], coords[2].floats[i], layers[i]);
      const texel = node.operation === 'Gather' ? sampling.gather(component.bits[0]) : sampling.sample(level.floats[i]);
      for (let k = 0; k < 4; k++) outputs[k][i] = texel[k];
    }
  });
}

export function textureCall(machine: Machine, node: TextureCall, values: readonly (Handle | Register[])[]): Register[] {
  const valueOf = (role: TextureRole): unknown => values[node.roles.indexOf(role)];
  const image = valueOf('texture') as Handle<BoundTexture>;
  const args: Arguments = {
    image,
    sampler: valueOf('sampler') as Handle<SamplerState>,
    type: image.global.type as TextureType,
    operands: values.filter((value): value is Register[] => Array.isArray(value)).flat(),
    scalars: (role, count = 1) =>
      Array.from({ length: count }, (_, k) => (valueOf(role) as Register[] | undefined)?.[k] ?? machine.constant(0)),
  };
  const results = temporariesFor(machine, node.type);
  if (node.operation === 'Store') {
    const address = texelAddress(machine, node, args);
    const channels = args.scalars('value', 4);
    machine.emitEffect([], [address, ...channels], (start, end) =>
      image.bound.texture.texels.store(start, end, address.bits, channels),
    );
    return results;
  }
  if (node.operation === 'Load') {
    const address = texelAddress(machine, node, args);
    machine.emitPure(results, [address], (start, end) =>
      image.bound.texture.texels.load(start, end, address.bits, results),
    );
  } else if (node.operation === 'SampleLevel' || node.operation === 'Gather') {
    sample(machine, node, args, results);
  } else {
    query(machine, node, args, results);
    return results;
  }
  machine.emitResult(node, results, args.operands);
  return results;
}
