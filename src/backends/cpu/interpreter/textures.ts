// The texture built-ins.
import type { SamplerState } from '../../../core/backend.js';
import { textureArgument, type Global, type TextureCall, type TextureRole, type Triple } from '../../../ir/nodes.js';
import type { ScalarType, TextureType } from '../../../ir/types.js';
import type { CpuTexture, Level } from '../resources.js';
import { Sampling } from '../sampling.js';
import type { Machine } from './machine.js';
import type { LaneLoop } from './masks.js';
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

/** What a sample or a gather reads. */
export interface Footprint {
  readonly image: Handle<BoundTexture>;
  readonly sampler: Handle<SamplerState>;
  /** One for each axis that is filtered. */
  readonly coords: readonly Register[];
  readonly level: Register;
  readonly layer: Register;
  /** What a lane would get with `nudge` added to its three coordinates and its level. The array is used again. */
  lookUp(lane: number, nudge: Float64Array): Float64Array;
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
function texelAddress(machine: Machine, { image, type, scalars }: Arguments): Register {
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
  machine.announce((listener) => listener.derived?.([address], operands));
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
  machine.announce((listener) => listener.derived?.(results, [level]));
}

function sample(machine: Machine, node: TextureCall, args: Arguments, results: Register[]): void {
  const { image, sampler, type, operands, scalars } = args;
  const coords = scalars('coords', 3);
  const [level] = scalars('level');
  const [component] = scalars('component');
  const layerType = textureArgument(node, 'layer')?.type as ScalarType | undefined;
  const [layer] = scalars('layer');
  const layers = layer.view(layerType?.kind ?? 'i32');
  const outputs = results.map((result) => result.view(type.kind));
  const offset = scalars('offset', 3).map(({ bits }) => bits[0]);
  const sampling = new Sampling(type.dimension, offset);
  const [us, vs, ws] = coords.map(({ floats }) => floats);
  const lookUp = (i: number, nudge: Float64Array): Float64Array => {
    sampling.aim(us[i] + nudge[0], vs[i] + nudge[1], ws[i] + nudge[2], layers[i]);
    return node.operation === 'Gather'
      ? sampling.gather(component.bits[0])
      : sampling.sample(level.floats[i] + nudge[3]);
  };
  const still = new Float64Array(4);
  machine.emitEffect(results, [...operands, machine.constant(0)], (start, end) => {
    sampling.bind(image.bound.texture, image.bound.levels, sampler.bound);
    for (let i = start; i < end; i++) {
      const texel = lookUp(i, still);
      for (let k = 0; k < 4; k++) outputs[k][i] = texel[k];
    }
  });
  const footprint = { image, sampler, coords: coords.slice(0, sampling.axes), level, layer, lookUp };
  machine.announce((listener) => listener.sampled?.(node, results, footprint));
}

function loadOrStore(machine: Machine, node: TextureCall, args: Arguments, results: Register[]): void {
  const { image, type } = args;
  const address = texelAddress(machine, args);
  const words = (): Int32Array => image.bound.texture.texels.words;
  const access = { node, global: image.global, address, offsets: [0], kinds: [type.kind], results, words };
  if (node.operation === 'Load') {
    machine.emitPure(results, [address], (start, end) =>
      image.bound.texture.texels.load(start, end, address.bits, results),
    );
    machine.announce((listener) => listener.memory?.({ ...access, mode: 'read', operands: [] }));
    return;
  }
  const operands = args.scalars('value', 4);
  const perform: LaneLoop = (start, end) => image.bound.texture.texels.store(start, end, address.bits, operands);
  machine.announce((listener) => listener.memory?.({ ...access, mode: 'write', operands, perform }));
  machine.emitEffect([], [address, ...operands], perform);
}

export function textureCall(machine: Machine, node: TextureCall, values: readonly (Handle | Register[])[]): Register[] {
  const valueOf = (role: TextureRole): Handle | Register[] => values[node.roles.indexOf(role)];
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
  if (node.operation === 'Load' || node.operation === 'Store') loadOrStore(machine, node, args, results);
  else if (node.operation === 'SampleLevel' || node.operation === 'Gather') sample(machine, node, args, results);
  else query(machine, node, args, results);
  return results;
}
