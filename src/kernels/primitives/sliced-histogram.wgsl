// A histogram of up to 256 bins with neither atomics nor scattered stores. The bins of 32 elements are kept as eight
// planes, each with one bit of every element. A few logical operations then find all the elements of a bin at once.
// It follows histogram.wgsl, whose `rows` here counts blocks of slices.

struct Slice {
  low: vec4u,
  high: vec4u,
  // In x, the elements that have a bin.
  present: vec4u,
}

// A byte can count the elements of this many slices.
const BLOCK = 7u;
const EACH_BYTE = 0x01010101u;
// A tally has a byte for each of 16 bins.
override TALLIES: u32 = (BINS + 15u) / 16u;

@group(2) @binding(0) var<storage, read_write> newSlices: array<Slice>;
@group(2) @binding(1) var<storage, read> slices: array<Slice>;
@group(2) @binding(2) var<storage, read_write> newTallies: array<vec4u>;
@group(2) @binding(3) var<storage, read> tallies: array<u32>;

fn packBytes(bytes: vec4u) -> u32 {
  return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

@compute @workgroup_size(64)
fn slice(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= BLOCK * params.rows) {
    return;
  }
  var made = Slice();
  for (var step = 0u; step < 8u; step++) {
    let quad = 8u * id.x + step;
    let bits = readRaggedQuad(quad, params.count);
    let counts = areWithin(quad, params.count) & vec4(hasBin(bits.x), hasBin(bits.y), hasBin(bits.z), hasBin(bits.w));
    let kept = select(vec4u(ORIGIN), bits, counts);
    let bins = vec4u(packBytes(vec4u(binOf(kept.x), binOf(kept.y), binOf(kept.z), binOf(kept.w))));
    made.low = 2u * made.low + ((bins >> vec4u(0u, 1u, 2u, 3u)) & vec4u(EACH_BYTE));
    made.high = 2u * made.high + ((bins >> vec4u(4u, 5u, 6u, 7u)) & vec4u(EACH_BYTE));
    made.present.x = 2u * made.present.x + packBytes(select(vec4u(), vec4u(1u), counts));
  }
  newSlices[id.x] = made;
}

// The elements whose two bits make 0, 1, 2 and 3.
fn decode(planes: vec2u) -> vec4u {
  return vec4u(~planes.x & ~planes.y, planes.x & ~planes.y, ~planes.x & planes.y, planes.x & planes.y);
}

// An element is in one of 16 bins if it is in that bin's row and in its column.
struct Members {
  rows: vec4u,
  columns: vec4u,
}

// The elements of a slice whose bins have these upper four bits.
fn findMembers(index: u32, upper: u32) -> Members {
  let wanted = select(vec4u(0xffffffffu), vec4u(), (vec4u(upper) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
  let agreeing = slices[index].high ^ wanted;
  let matching = slices[index].present.x & agreeing.x & agreeing.y & agreeing.z & agreeing.w;
  return Members(decode(slices[index].low.zw) & vec4u(matching), decode(slices[index].low.xy));
}

fn inColumn(members: Members, column: u32) -> vec4u {
  return members.rows & vec4u(members.columns[column]);
}

// Each bit's sum and carry.
fn addBits(a: vec4u, b: vec4u, c: vec4u) -> array<vec4u, 2> {
  return array(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

// How many bits are set in each half byte.
fn countInFours(bits: vec4u) -> vec4u {
  let twos = bits - ((bits >> vec4u(1u)) & vec4u(0x55555555u));
  return (twos & vec4u(0x33333333u)) + ((twos >> vec4u(2u)) & vec4u(0x33333333u));
}

fn foldFours(fours: vec4u) -> vec4u {
  return (fours & vec4u(0x0f0f0f0fu)) + ((fours >> vec4u(4u)) & vec4u(0x0f0f0f0fu));
}

// Adding seven masks bit by bit first leaves only three whose bits need counting.
fn countColumn(block: array<Members, BLOCK>, column: u32) -> vec4u {
  let first = addBits(inColumn(block[0], column), inColumn(block[1], column), inColumn(block[2], column));
  let second = addBits(inColumn(block[3], column), inColumn(block[4], column), inColumn(block[5], column));
  let ones = addBits(first[0], second[0], inColumn(block[6], column));
  let twos = addBits(first[1], second[1], ones[1]);
  let bytes = foldFours(countInFours(ones[0]) + 2u * countInFours(twos[0])) + 4u * foldFours(countInFours(twos[1]));
  return (bytes * EACH_BYTE) >> vec4u(24u);
}

@compute @workgroup_size(64)
fn tally(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= TALLIES * params.rows) {
    return;
  }
  let first = id.x / TALLIES * BLOCK;
  let upper = id.x % TALLIES;
  let block = array(
    findMembers(first, upper), findMembers(first + 1u, upper), findMembers(first + 2u, upper),
    findMembers(first + 3u, upper), findMembers(first + 4u, upper), findMembers(first + 5u, upper),
    findMembers(first + 6u, upper),
  );
  newTallies[id.x] = countColumn(block, 0u) + countColumn(block, 1u) * 0x100u + countColumn(block, 2u) * 0x10000u +
    countColumn(block, 3u) * 0x1000000u;
}

// Adds runs of tallies into rows of whole words. A row has room for 16 bins to a tally.
@compute @workgroup_size(64)
fn widen(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x / (4u * TALLIES) * params.run;
  if (first >= params.rows) {
    return;
  }
  var total = vec4u();
  for (var step = 0u; step < params.run; step++) {
    if (first + step >= params.rows) {
      break;
    }
    let bytes = vec4u(tallies[(first + step) * 4u * TALLIES + id.x % (4u * TALLIES)]);
    total += (bytes >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
  }
  newTallies[id.x] = total;
}
