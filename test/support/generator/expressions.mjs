// Integer expressions with no side effects. None is a const-expression, so none can fail when it is compiled.
import { INPUT_LENGTH } from './module.mjs';

export const INTEGER_TYPES = ['u32', 'u32', 'u32', 'i32', 'i32', 'vec2u', 'vec3u', 'vec4u', 'vec2i', 'vec3i', 'vec4i'];
const UNARY = ['countOneBits', 'reverseBits', 'firstLeadingBit', 'firstTrailingBit', 'countLeadingZeros', 'abs', '~'];

export const sizeOf = (type) => (type.startsWith('vec') ? Number(type[3]) : 1);
export const scalarOf = (type) => (type.includes('u') ? 'u32' : 'i32');
const typeOf = (scalar, size) => (size > 1 ? `vec${size}${scalar[0]}` : scalar);

/** Never zero, and never so large as to be a bad count for a shift unless `large`. */
function literal({ dice }, type, large) {
  const value = large && dice.chance(0.3) ? dice.int(1, 2 ** 31 - 1) : dice.int(1, 17);
  const scalar = scalarOf(type) === 'u32' ? `${value}u` : `${large && dice.chance(0.3) ? -value : value}i`;
  return sizeOf(type) > 1 ? `${type}(${scalar})` : scalar;
}

function convert({ dice }, text, from, to) {
  if (from === to) return text;
  if (sizeOf(from) === 1) return sizeOf(to) > 1 ? `${to}(${scalarOf(to)}(${text}))` : `${to}(${text})`;
  const swizzle = Array.from({ length: sizeOf(to) }, () => 'xyzw'[dice.int(0, sizeOf(from) - 1)]).join('');
  return scalarOf(from) === scalarOf(to) ? `${text}.${swizzle}` : `${to}(${text}.${swizzle})`;
}

/** A part of a variable that is a scalar or a vector, as `{ text, type }`. */
export function partOf(place, { name, type }) {
  const { dice } = place;
  const index = (count) => (dice.chance(0.5) ? dice.int(0, count - 1) : below(place, count, 0));
  if (type === 'Table') return { text: `${name}[${index(5)}]`, type: 'u32' };
  if (type === 'Record') {
    return dice.choose([
      [1, () => ({ text: `${name}.count`, type: 'u32' })],
      [1, () => partOf(place, { name: `${name}.offset`, type: 'vec2i' })],
      [1, () => ({ text: `${name}.items[${index(3)}]`, type: 'u32' })],
    ]);
  }
  if (sizeOf(type) === 1 || dice.chance(0.6)) return { text: name, type };
  return { text: `${name}[${index(sizeOf(type))}]`, type: scalarOf(type) };
}

function leaf(place, type, uniform) {
  const { dice, module } = place;
  const values = place.values.filter((value) => value.uniform || !uniform);
  const { text, type: from } = dice.choose([
    [values.length && 3, () => dice.pick(values)],
    [values.length && 2, () => dice.pick(values.slice(-3))],
    [!uniform && place.variables.length && 3, () => partOf({ ...place, variables: [] }, dice.pick(place.variables))],
    [1, () => ({ text: module.param(dice.pick([0, 1, 2, 3, 5, 0x9e3779b1])), type: 'u32' })],
  ]);
  return convert(place, text, from, type);
}

/** With `uniform`, it is the same throughout a workgroup. */
export function expression(place, type = 'u32', depth = 2, uniform = false) {
  const { dice, module } = place;
  if (depth <= 0) return leaf(place, type, uniform);
  const size = sizeOf(type);
  const scalar = scalarOf(type);
  const inner = (innerType = type) => expression(place, innerType, depth - dice.int(1, 2), uniform);
  const second = (innerType = type, large = true) =>
    dice.chance(0.4) ? literal(place, innerType, large) : inner(innerType);
  const word = (text) => convert(place, text, 'u32', type);
  const reads = uniform ? [] : module.features.flatMap((feature) => feature.reads?.(place) ?? []);
  return dice.choose([
    [8, () => `(${inner()} ${dice.pick(['+', '+', '-', '*', '^', '^', '&', '|'])} ${second()})`],
    [1.5, () => `(${inner()} ${dice.pick(['/', '%'])} ${second()})`],
    [1.5, () => `(${inner()} ${dice.pick(['<<', '>>'])} ${second(typeOf('u32', size), false)})`],
    [1, () => `${dice.pick(['min', 'max'])}(${inner()}, ${second()})`],
    [1, () => `${dice.pick(UNARY)}(${inner()})`],
    [scalar === 'i32' && 0.5, () => `(-${inner()})`],
    [1, () => `select(${inner()}, ${second()}, ${condition(place, depth - 1, uniform)})`],
    [size > 1 && 1, () => `select(${inner()}, ${second()}, (${inner()} > ${second()}))`],
    [size > 1 && 2, () => `${type}(${inner(typeOf(scalar, size - 1))}, ${inner(scalar)})`],
    [size > 1 && 1, () => `(${inner()} * ${inner(scalar)})`],
    [size === 1 && 0.5, () => `dot(${inner(typeOf(scalar, 3))}, ${second(typeOf(scalar, 3))})`],
    [0.5, () => `bitcast<${type}>(${inner(typeOf(scalar === 'u32' ? 'i32' : 'u32', size))})`],
    [0.3, () => word(`u32(${condition(place, depth - 1, uniform)})`)],
    [2, () => word(`input[${inner('u32')} % ${dice.pick([`${INPUT_LENGTH}u`, 'arrayLength(&input)'])}]`)],
    [module.helpers.length && 1.5, () => word(`${dice.pick(module.helpers)}(${inner('u32')}, ${second('u32')})`)],
    [reads.length && (place.sharing ? 12 : 2), () => word(dice.pick(reads)())],
  ]);
}

/** A u32 below `count`. */
export function below(place, count, depth = 1, uniform = false) {
  return `(${expression(place, 'u32', depth, uniform)} % ${count}u)`;
}

export function condition(place, depth = 1, uniform = false) {
  const { dice } = place;
  const compare = (type) => {
    const [left, right] = [depth, 0].map((levels) => expression(place, type, levels, uniform));
    return `(${left} ${dice.pick(['<', '<=', '>', '>=', '!='])} ${right})`;
  };
  const inner = () => condition(place, depth - 1, uniform);
  return dice.choose([
    [4, () => `(${below(place, dice.int(2, 5), depth, uniform)} ${dice.pick(['==', '!=', '>'])} ${dice.int(0, 1)}u)`],
    [2, () => compare(dice.pick(['u32', 'i32']))],
    [0.5, () => `${dice.pick(['any', 'all'])}${compare(dice.pick(['vec2u', 'vec3i']))}`],
    [depth > 0 && 1.5, () => `(${inner()} ${dice.pick(['&&', '||', '&', '|', '!='])} ${inner()})`],
    [depth > 0 && 0.5, () => `(!${inner()})`],
  ]);
}

/** A u32 that depends on all of a variable. */
export function digest({ name, type }) {
  if (type === 'Table') return `(${[0, 1, 2, 3, 4].map((i) => `${name}[${i}] * ${2 * i + 1}u`).join(' + ')})`;
  if (type === 'Record') {
    const items = [0, 1, 2].map((i) => `${name}.items[${i}] * ${2 * i + 5}u`).join(' + ');
    return `(${name}.count + ${digest({ name: `${name}.offset`, type: 'vec2i' })} + ${items})`;
  }
  const size = sizeOf(type);
  return size > 1
    ? `dot(vec${size}u(${name}), vec${size}u(${[3, 5, 7, 9].slice(0, size).join(', ')}))`
    : `u32(${name})`;
}

/** A value of any type that a variable may have. */
export function valueOf(place, type) {
  const words = (count) => Array.from({ length: count }, () => expression(place, 'u32', 0)).join(', ');
  if (type === 'Table') return `Table(${words(5)})`;
  if (type === 'Record') return `Record(${expression(place)}, ${expression(place, 'vec2i', 1)}, array(${words(3)}))`;
  return expression(place, type);
}

/** A value that depends on all the work so far, which each function gathers in `acc`. */
export function result(place, type = 'u32') {
  if (type === 'Record')
    return `Record(acc, ${expression(place, 'vec2i', 1)}, array(${expression(place, 'u32', 1)}, 7u, acc))`;
  return `(${convert(place, 'acc', 'u32', type)} + ${expression(place, type, 1)})`;
}
