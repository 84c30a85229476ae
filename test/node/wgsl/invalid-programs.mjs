import { fragments, inMain, inModule, withHalves } from './programs.mjs';

export const invalidPrograms = {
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
  tokens: fragments(
    inMain,
    `
    let a = 1 $ 2;
    let a = 01;
    let a = 0x;
    let a = 1e;
    let a = 1.5u;
    let a = 2147483648i;
    let a = -2147483648i;
    let a = 4294967296u;
    let a = 9223372036854775808;
    let a = 1e39f;
    let a = 1e999;
    let a = 0x1p128f;
    let a = 1h;
    let __a = 1;
    let _ = 1;
    let class = 1;
    let loop = 1;
    let a = "text";
    let a = 1; /* /* */`,
  ),
  syntax: fragments(
    inMain,
    `
    let a = 1 let b = 2;
    let a;
    var a;
    let a = (1;
    let a = 1 +;
    let a = +1;
    let a = 1 < 2 < 3;
    let a = 1 == 2 == false;
    let a = 1 & 2 | 3;
    let a = 1 & 2 + 3;
    let a = 1 + 2 & 3;
    let a = 1 << 2 << 3;
    let a = 1 + 2 << 3;
    let a = 1 << 2 * 3;
    let a = true && false || true;
    let a = true && true & true;
    let a = true | true || true;
    let a = id & 1 == 0;
    let a = true ? 1 : 2;
    let a = vec2<>(1);
    let a = array(1,,2);
    var a = 1; let b = a++;
    var a = 1; ++a;
    var a = 1; var b = 1; a = b = 2;
    1 + 2;
    id;
    if true return;
    if true {} else return;
    while true {} continuing {}
    for (var i = 0; i < 4) {}
    for (;; var i = 0) { break; }
    switch id { case: {} default {} }
    switch id { default { fallthrough; } }
    loop { continuing { break if true; let a = 1; } }
    loop { continuing { break if true; } let a = 1; }
    loop { break if true; }
    @align(4) var a = 1;
    @must_use {}
    @diagnostic(off, derivative_uniformity) let a = 1;
    _ += 1;
    fn inner() {}
    struct Inner { a: f32 }
    override a = 1;`,
  ),
  names: fragments(
    inMain,
    `
    let a = b;
    let a = a;
    let a = constructor;
    let a = toString();
    let a = negate(1);
    let a = Pair().constructor;
    let a = 1; ¶ let a = 2;
    let id = 1;
    { let a = 1; } ¶ let b = a;
    for (var i = 0; i < 1; i++) {} ¶ i = 1;
    let a: float = 1;
    let a: limit = 1;
    let a = Pair;
    let a = f32;
    let a = sin;
    let a = limit();
    let sin = 1; ¶ let a = sin(1.0);
    let f32 = 1; ¶ var a: f32;
    let function = 1; ¶ var<function> a: f32;
    let a = Pair<f32>();
    let a = sin<f32>(1);
    loop { if id > 0 { continue; } let a = 1; continuing { ¶ break if a > 0; } }`,
  ),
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
  memory: fragments(
    inMain,
    `
    let a = 1; ¶ a = 2;
    const a = 1; ¶ a++;
    id = 1;
    input[0] = 1;
    limit += 1;
    data.count = 1;
    data.items = data.items;
    image = image;
    var a = 1.0; a++;
    var a = vec2i(); a--;
    var a = 1; a += 1.5;
    var a = 1.0; a *= vec2f();
    var a = vec2f(); a.xx = vec2f();
    var a = vec2f(); let p = &a.x;
    var a = vec2f(); let p = &a[0];
    var a = vec3f(); let p = &a.xy;
    let a = 1; let p = &a;
    let p = &image;
    let a = *id;
    let p = &seed; p = 1;
    let p = &seed; let a = p + 1;
    let p: ptr<function, u32> = &seed;
    let p: ptr<storage, array<u32>> = &data.items;
    fn f(a: ptr<private, u32>) { *a = seed; } § f(&seed);
    fn f(a: ptr<private, u32>) -> u32 { g(); return *a; } fn g() { seed = 1; } § f(&seed);
    fn f(a: ptr<function, f32>, b: ptr<function, f32>) { *a = *b; } § var x = array(1f, 2f); f(&x[0], &x[1]);
    fn f(a: ptr<function, f32>, b: ptr<function, f32>) { g(a, b); } fn g(a: ptr<function, f32>, b: ptr<function, f32>) { *a = *b; } § var x = 1f; f(&x, &x);`,
  ),
  'control flow': fragments(
    inMain,
    `
    break;
    continue;
    switch id { default { continue; } }
    return 1;
    loop {}
    for (;;) {}
    loop { continue; }
    loop { switch id { default { break; } } }
    loop { if id > 0 { break; } continuing { ¶ break; } }
    loop { if id > 0 { break; } continuing { ¶ continue; } }
    loop { if id > 0 { break; } continuing { ¶ return; } }
    loop { if id > 0 { break; } continuing { loop { ¶ return; } } }
    switch id { case 1 {} }
    switch id { default {} ¶ default {} }
    switch id { case 1 {} ¶ case 1u, default {} }
    switch id { case 1i {} default {} }
    switch id { case -1 {} default {} }
    switch id { case id {} default {} }
    switch 1.0 { default {} }
    return; ¶ let a: u32 = 1.0;
    fn f(a: i32) {} § f();
    fn f(a: i32) {} § f(1u);
    fn f() {} § let a = f();
    @must_use fn f() -> i32 { return 1; } § f();`,
  ),
  uniformity: fragments(
    inMain,
    `
    if id == 0 { workgroupBarrier(); }
    if id == 0 { return; } ¶ storageBarrier();
    if seed == 0 { textureBarrier(); }
    if tile[0] == 0 { workgroupBarrier(); }
    if data.items[0] == 0 { workgroupBarrier(); }
    if input[id] == 0 { workgroupBarrier(); }
    if atomicLoad(&data.count) == 0 { workgroupBarrier(); }
    switch id { case 1 { workgroupBarrier(); } default {} }
    for (var i = 0u; i < id; i++) { workgroupBarrier(); }
    for (var i = 0; i < 4; i++) { workgroupBarrier(); ¶ if id == 0 { break; } }
    for (var i = 0; i < 4; i++) { if id == 0 { continue; } ¶ workgroupBarrier(); }
    loop { workgroupBarrier(); ¶ continuing { break if id == 0; } }
    var a = 0; if id == 0 { a = 1; } ¶ if a == 0 { workgroupBarrier(); }
    var a = vec2(id); a.x = 0; ¶ if a.x == 0 { workgroupBarrier(); }
    var a = 0u; var b = 0u; for (var i = 0; i < 4; i++) { if a == 0 { workgroupBarrier(); } ¶ a = b; b = id; }
    var a = 0u; loop { a = id; if limit > 0 { break; } a = 0; } ¶ if a == 0 { workgroupBarrier(); }
    var a = 0u; let p = &a; *p = id; ¶ if a == 0 { workgroupBarrier(); }
    let a = workgroupUniformLoad(&tile[id]);
    let a = id == 0 && workgroupUniformLoad(&tile[0]) == 0;
    fn f(a: u32) -> u32 { return a; } § if f(id) == 0 { workgroupBarrier(); }
    fn f(p: ptr<function, u32>) { *p = seed; } § var a = 0u; f(&a); ¶ if a == 0 { workgroupBarrier(); }
    fn f() { workgroupBarrier(); } § if id == 0 { f(); }
    fn f(a: u32) { if a == 0 { workgroupBarrier(); } } § f(id);
    fn f(p: ptr<function, u32>) { if *p == 0 { workgroupBarrier(); } } § var a = id; f(&a);
    fn unused() { if seed == 0 { workgroupBarrier(); } } §`,
  ),
  declarations: fragments(
    inModule,
    `
    let a = 1;
    const a = 1; ¶ fn a() {}
    const a = a;
    const a = b; ¶ const b = a;
    alias A = array<A, 2>;
    struct A { b: B } ¶ struct B { a: A }
    fn f() { f(); }
    fn f() { g(); } ¶ fn g() { f(); }
    const a = 1; ¶ enable f16;
    enable nothing;
    requires nothing;
    diagnostic(loud, derivative_uniformity);
    diagnostic(off, derivative_uniformity); ¶ diagnostic(error, derivative_uniformity);
    struct A {}
    struct A { a: f32; }
    struct A { a: f32, ¶ a: f32 }
    struct A { a: array<f32>, ¶ b: f32 }
    struct A { a: array<f32> } ¶ struct B { a: A }
    struct A { a: sampler }
    struct A { a: ptr<function, f32> }
    struct A { @align(12) a: f32 }
    struct A { @align(0) a: f32 }
    struct A { @size(8) a: vec3f }
    struct A { @size(16) a: array<f32> }
    struct A { @size(4) @size(4) a: f32 }
    struct A { @group(0) a: f32 }
    struct A { a: f32, @align(4) b: vec4f } @group(0) @binding(0) var<storage> a: A;
    alias A = array<array<f32>, 2>;
    alias A = atomic<f32>;
    alias A = ptr<function, f32, read>;
    alias A = ptr<function, sampler>;
    alias A = texture_2d<bool>;
    alias A = texture_storage_2d<rgba8unorm>;
    alias A = texture_storage_2d<rgb8, write>;
    var a: f32;
    var<function> a: f32;
    var<private> a: atomic<u32>;
    var<private> a: f32; ¶ var<private> b = a;
    var<workgroup> a = 1;
    var<workgroup> a: array<f32>;
    var<storage> a: f32;
    var a: sampler;
    @group(0) var<uniform> a: f32;
    @group(0) @binding(0) var<private> a: f32;
    @group(-1) @binding(0) var<uniform> a: f32;
    @group(0) @binding(1.0) var<uniform> a: f32;
    @group(0) @binding(0) var<uniform> a: bool;
    @group(0) @binding(0) var<uniform> a: array<vec4f>;
    @group(0) @binding(0) var<uniform> a: atomic<u32>;
    @group(0) @binding(0) var<uniform, read> a: f32;
    @group(0) @binding(0) var<uniform> a: sampler;
    @group(0) @binding(0) var<storage, write> a: f32;
    @group(0) @binding(0) var<storage> a: atomic<u32>;
    @group(0) @binding(0) var<storage> a: vec2<bool>;
    @group(0) @binding(0) var<storage> a: f32 = 1;
    override a;
    override a = vec2f();
    override a = 1; ¶ const b = a;
    override a = 1; ¶ var<private> b: array<f32, a>;
    override a = 1; ¶ struct B { b: array<f32, a> }
    override a = 1; ¶ var<workgroup> b: array<array<f32, a>, 2>;
    override a = 1; var<workgroup> b: array<f32, a + 1>; fn f(p: ptr<workgroup, array<f32, a + 1>>) {} fn g() { f(&b); }
    var<private> a = 1; ¶ override b = a;
    @id(1) override a = 1; ¶ @id(1) override b = 1;
    @id(65536) override a = 1;
    @id(1) const a = 1;
    @constructor fn f() {}
    @must_use fn f() {}
    @workgroup_size(1) fn f() {}
    fn f(a: i32, a: i32) {}
    fn f(a: array<f32>) {}
    fn f(a: atomic<u32>) {}
    fn f(@builtin(workgroup_id) a: vec3u) {}
    fn f() -> sampler {}
    fn f(p: ptr<function, f32>) -> ptr<function, f32> { return p; }
    fn f() -> i32 {}
    fn f() -> i32 { return; }
    fn f() -> i32 { return 1.0; }
    fn f() -> i32 { if true { return 1; } }
    fn f() -> i32 { while true { return 1; } }
    fn f() { main(); }
    @compute fn main() {}
    @compute @workgroup_size() fn main() {}
    @compute @workgroup_size(0) fn main() {}
    @compute @workgroup_size(1.0) fn main() {}
    @compute @workgroup_size(1i, 1u) fn main() {}
    @compute @workgroup_size(1, 1, 1, 1) fn main() {}
    @compute @fragment @workgroup_size(1) fn main() {}
    @compute @workgroup_size(1) fn main() -> f32 { return 1; }
    @compute @workgroup_size(1) fn main(a: u32) {}
    @compute @workgroup_size(1) fn main(@location(0) a: u32) {}
    @compute @workgroup_size(1) fn main(@builtin(position) a: vec4f) {}
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) a: vec3i) {}
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) a: vec3u, @builtin(workgroup_id) b: vec3u) {}
    struct In { @builtin(workgroup_id) a: vec3u, @builtin(local_invocation_id) b: vec3u } @compute @workgroup_size(1) fn main(i: In) { if i.a.x == 0 { workgroupBarrier(); } }
    @group(0) @binding(0) var<uniform> a: f32; @group(0) @binding(0) var<uniform> b: f32; @compute @workgroup_size(1) fn main() { _ = a + b; }
    @group(0) @binding(0) var t: texture_storage_2d<r32uint, read_write>; @compute @workgroup_size(1) fn main() { if textureLoad(t, vec2(0)).x == 0 { workgroupBarrier(); } }`,
  ),
};
