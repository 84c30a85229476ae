import { textureArgument, type TextureCall, type TextureRole, type Value } from '../nodes.js';
import { scalarCount, type TextureType } from '../types.js';
import type { Emitter } from './emitter.js';
import { times, type Expr, type Memory } from './expr.js';

export function flattenTextureCall(
  emitter: Emitter,
  call: TextureCall,
  memoryOf: (handle: Value) => Memory,
  scalarsOf: (argument: Value) => readonly Expr[],
): Expr[] {
  const { graph } = emitter;
  const memory = memoryOf(textureArgument(call, 'texture')!);
  const sampler = (): Memory => memoryOf(textureArgument(call, 'sampler')!);
  const scalars = (role: TextureRole): readonly Expr[] => {
    const argument = textureArgument(call, role);
    return argument ? scalarsOf(argument) : [];
  };
  const padded = (values: readonly Expr[], count: number, kind: Expr['kind']): Expr[] =>
    times(count, (i) => (values[i] ? graph.reinterpret(values[i], kind) : graph.constant(0, kind)));
  const one = (role: TextureRole, kind: Expr['kind']): Expr => padded(scalars(role), 1, kind)[0];
  const address = (): Expr[] => [...padded([...scalars('coords'), ...scalars('layer')], 3, 'u32'), one('level', 'u32')];
  // Sampling clamps the layer, so a large unsigned one must not turn negative.
  const layer = (): Expr => {
    const [index = graph.u32(0)] = scalars('layer');
    return graph.apply('asI32', graph.with('min', index, 2 ** 31 - 1));
  };

  switch (call.operation) {
    case 'NumLayers':
      return [memory.extent[2]];
    case 'NumLevels':
      return [memory.extent[3]];
    case 'Dimensions': {
      const level = one('level', 'u32');
      const exists = level.max === 0 ? graph.true : graph.apply('<', level, memory.extent[3]);
      const shrink = (size: Expr): Expr => (level.max ? graph.with('max', graph.apply('>>', size, level), 1) : size);
      return memory.extent.slice(0, scalarCount(call.type)).map((size) => graph.choose(exists, shrink(size)));
    }
    case 'Load':
      return emitter.load(
        { memory, address: address(), valid: graph.true },
        times(4, () => memory.kind),
      );
    case 'Store': {
      const at = address();
      const rank = { '1d': 1, '2d': 2, '2d_array': 3, '3d': 3 }[(memory.global!.type as TextureType).dimension];
      const valid = emitter.decide(graph.all(times(rank, (axis) => graph.apply('<', at[axis], memory.extent[axis]))));
      emitter.emit({ op: 'store', memory, address: at, valid, values: scalars('value'), span: call.span });
      return [];
    }
    case 'SampleLevel': {
      const args = [
        ...padded(scalars('coords'), 3, 'f32'),
        layer(),
        one('level', 'f32'),
        ...padded(scalars('offset'), 3, 'i32'),
      ];
      return graph.texel('sample', memory, args, memory.kind, sampler());
    }
    case 'Gather': {
      const args = [one('component', 'i32'), ...scalars('coords'), layer(), ...padded(scalars('offset'), 2, 'i32')];
      return graph.texel('gather', memory, args, memory.kind, sampler());
    }
  }
}
