import { fragments, inMain, withHalves } from '../programs.mjs';

export const expressions = {
  types: fragments(
    inMain,
    `
    let a: i32 = 1.0;
    let a: u32 = 1i;
    let a: bool = 1;
    let a = 1i + 1u;
    let a = id * 1.5;
    let a = -id;
    let a = !1;
    let a = ~1.0;
    let a = true + true;
    let a = true ^ true;
    let a = true < false;
    let a = 1 && 2;
    let a = vec2(true) && vec2(true);
    let a = 1.0 << 1;
    let a = id << 1i;
    let a = vec2u() << 1u;
    let a = vec2u() & 1u;
    let a = vec2f() == 1.0;
    let a = vec2f() + vec3f();
    let a = mat2x2f() + 1.0;
    let a = mat2x2f() / 2.0;
    let a = -mat2x2f();
    let a = mat2x3f() * vec3f();
    let a = vec2f() * mat2x3f();
    let a = mat2x3f() * mat2x3f();
    let a = mat2x3f() + mat3x2f();
    let a = mat2x2f() * vec2i();
    let a = Pair() == Pair();
    let a = vec3f(1, 2);
    let a = vec2f(1, 2, 3);
    let a = vec2f(1i, 2i);
    let a = vec3f(id);
    let a = vec3f(vec2f());
    let a = vec2(1u, 2i);
    let a = vec2<Pair>();
    let a = vec2f<f32>();
    let a = mat2x2<i32>();
    let a = mat2x2();
    let a = mat2x2f(1.0);
    let a = mat2x2f(vec2f(), 1, 2);
    let a = mat2x2f(vec4f());
    let a = mat2x2(1i, 2i, 3i, 4i);
    let a = f32(vec2f());
    let a = f32(1, 2);
    let a = array();
    let a = array(1u, 1i);
    let a = array(&seed);
    let a = array(image);
    let a = array<f32, 2>(1);
    let a = array<f32>(1);
    let a = Pair(1);
    let a = Pair(1, 2);
    let a = Data();
    let a = atomic<u32>();
    let a = vec2f().z;
    let a = vec4f().xg;
    let a = vec4f().xxxxx;
    let a = 1.0.x;
    let a = mat2x2f().x;
    let a = id[0];
    let a = Pair()[0];
    let a = tile[1.0];
    let a = tile[true];
    let a = tile[4];
    let a = input[-1];
    let a = vec2f()[2];
    let a = data.count;
    let a = input;
    _ = data;
    var a: vec3;
    var a: array<f32>;
    var a: array<f32, 0>;
    var a: array<f32, 1.0>;
    var a: array<f32, id>;
    let n = 2; ¶ var a: array<f32, n>;
    var a: atomic<u32>;
    var a = image;
    var a = &seed;
    var<private> a: f32;
    var<function, read_write> a: f32;
    var a: f16;
    if 1 {}
    while id {}
    loop { continuing { break if 1; } }`,
  ),
  'const-expressions': fragments(
    inMain,
    `
    const a = id;
    let a = 1; ¶ const b = a;
    const_assert 1 > 2;
    const_assert 1;
    const_assert id > 0;
    let a = 1 / 0;
    let a = id / 0;
    let a = vec2(id) % vec2(1, 0);
    var a = 1; a /= 0;
    let a = 1.0 / 0.0;
    let a = 1.0 % 0.0;
    let a = i32(-2147483648) / -1;
    let a = i32(-2147483648) % -1;
    const a = 9223372036854775807 + 1;
    const a = 4294967296 * 4294967296;
    const a = (-9223372036854775807 - 1) / -1;
    const a = 1 << 63;
    const a = 1 << 100;
    const a = 1 << -1;
    const a = 1e308 * 10;
    let a = 3e38f + 3e38f;
    let a = 2147483648;
    let a = 1e39;
    let a: u32 = -1;
    let a = u32(-1);
    let a = i32(2147483648);
    let a = id + -1;
    let a = vec2u(1, -1);
    let a = id << 32;
    let a = id >> 32u;
    let a = 1i << 31;
    let a = 3u << 31;
    let a = 4294967296 << id;
    let a = sqrt(-1.0);
    let a = log(0.0);
    let a = pow(-2.0, 2.0);
    let a = false && array<i32, 0>()[0] == 0;
    let a = acos(2.0);
    let a = atanh(1.0);
    let a = inverseSqrt(0.0);
    let a = exp(100f);
    let a = normalize(vec2f());
    let a = clamp(id, 2, 1);
    let a = smoothstep(1, 1, input[0]);
    let a = extractBits(id, 30, 3);
    let a = insertBits(id, id, 33, 0);
    let a = ldexp(input[0], 129);
    let a = pack2x16float(vec2(70000.0));
    let a = quantizeToF16(70000.0);
    let a = unpack2x16float(0x7c00);
    let a = bitcast<f32>(0x7f800000u);
    let a = true && 1 / 0 == 0;
    let a = false && 1;
    fn one() -> i32 { return 1; } § const a = one();`,
  ),
  'built-ins': fragments(
    inMain,
    `
    sin(1.0);
    vec2f();
    let a = sin(1i);
    let a = sin();
    let a = min(1u, 1i);
    let a = min(vec2f(), 1.0);
    let a = dot(1.0, 1.0);
    let a = cross(vec2f(), vec2f());
    let a = normalize(1.0);
    let a = determinant(mat2x3f());
    let a = select(1, 2, vec2(true));
    let a = select(vec3f(), vec3f(), vec2(true));
    let a = sign(id);
    let a = countOneBits(1.0);
    let a = pack4xU8(vec4i());
    let a = ldexp(1.0, 1u);
    let a = modf(1.5).exp;
    let a = bitcast(1);
    let a = bitcast<bool>(1);
    let a = bitcast<vec2u>(1u);
    let a = arrayLength(input);
    let a = arrayLength(&tile);
    arrayLength(&input);
    atomicAdd(data.count, 1);
    atomicAdd(&data.count, 1i);
    atomicAdd(&seed, 1);
    let a = atomicStore(&data.count, 1);
    let a = workgroupBarrier();
    workgroupBarrier(1);
    let a = workgroupUniformLoad(&seed);
    let a = textureLoad(image, vec2i());
    let a = textureLoad(image, vec2f(), 0);
    let a = textureLoad(canvas, vec2i());
    textureStore(image, vec2i(), vec4f());
    textureStore(canvas, vec2i(), vec4u());
    let a = textureDimensions(canvas, 0);
    let a = textureNumLayers(image);
    let a = textureSampleLevel(image, linear, vec2f(), 0i);
    let a = textureSampleLevel(image, linear, vec2f(), 0, vec2(8));
    let a = textureSampleLevel(image, linear, vec2f(), 0, vec2(i32(id)));
    let a = textureGather(4, image, linear, vec2f());
    let a = textureGather(id, image, linear, vec2f());
    let a = textureSample(image, linear, vec2f());
    let a = dpdx(1.0);
    let a = subgroupAdd(1);
    discard;
    fn shade() { discard; } § shade();`,
  ),
  halves: fragments(
    withHalves,
    `
    let a = 65505h;
    let a = 0x1p16h;
    let a: f16 = 70000;
    let a: f16 = 65505.0;
    let a = f16(1e5f);
    let a = f16(70000u);
    let a = vec2h(vec2i(-70000));
    let a = 60000h + 60000h;
    let a = 1h / 0h;
    let a = exp(12h);
    let a = dot(vec2h(300), vec2h(300));
    let a = h * 1e5;
    let a = ldexp(h, 17);
    let a = h + 1f;
    let a: f32 = h;
    let a: f16 = 1f;
    let a = vec2(h, input[0]);
    let a = mat2x2h() * vec2f();
    let a = mat2x2h(vec2f(), vec2f());
    let a = h & h;
    h++;
    let a = tile[h];
    let a = pack2x16float(vec2(h));
    let a = pack4x8unorm(vec4(h));
    let a = quantizeToF16(h);
    let a = bitcast<u32>(h);
    let a = bitcast<f16>(id);
    let a = bitcast<vec2u>(vec2(h));
    let a = bitcast<vec3h>(group);
    let a = bitcast<vec2u>(vec3(h));
    let a = bitcast<vec2h>(0x7c00u);
    let a = bitcast<vec2h>(0x7e000000u);
    let a = vec2h<f16>();
    textureStore(canvas, group.xy, vec4(h));
    let a = textureSampleLevel(image, linear, vec2(h), 0);
    § var<workgroup> a: atomic<f16>;
    § @group(2) @binding(0) var a: texture_2d<f16>;
    § struct S { @align(1) a: f16 }
    § struct S { @size(4) a: vec3h }`,
  ),
};
