import { fragments, inMain, inModule, withHalves } from './programs.mjs';

export const validPrograms = {
  halves: fragments(
    withHalves,
    `
    let a = 1h + 1.h + .5h + 1e2h + 0x1p-2h + 0x1.8p1h + 0h; let b: f16 = 65504; let c: f16 = 1e-9; let d = -65504h;
    alias Half = f16; § let a: vec2<f16> = vec2h(1); let b: vec3h = vec3(h, 1, 2.5); let c: vec4<f16> = vec4(a, a); let d: Half = b.x;
    let a: mat2x3<f16> = mat2x3h(); let b: mat2x2h = mat2x2(h, 1, 2, 3); let c: vec3h = a * b * vec2(1.0); let d = mat2x3f(a);
    let a: array<f16, 2> = array(1, h); let b: array<vec2h, 1> = array(vec2(1.5)); let c: f16 = select(1.0, h, id > 0);
    let a = f16(id) + f16(true) + f16(input[0]) + f16(-1i) + f16(); let b = f32(h) + f32(i32(h)) + f32(u32(h)); let c = bool(h);
    let a: f16 = sqrt(h) + pow(h, 2) + clamp(h, 0, 1) + dot(vec2(h), vec2(1)) + determinant(mat2x2h()) + h % 2 + degrees(1h);
    let a: f16 = modf(h).whole + frexp(vec2(h)).fract.x + ldexp(h, 16) + ldexp(1h, i32(id)); let b: i32 = frexp(1h).exp;
    var a = modf(h); a = modf(1.5); var b = frexp(vec2(h)); b = frexp(vec2(1.5));
    let a: u32 = bitcast<u32>(vec2(h)); let b: vec2f = bitcast<vec2f>(vec4(h)); let c = bitcast<vec4h>(group.xy); let d = bitcast<vec3h>(vec3(h));
    const_assert bitcast<u32>(vec2h(1, -2)) == 0xc0003c00; const_assert all(bitcast<vec2h>(0x40003c00) == vec2(1, 2));
    const_assert all(bitcast<vec4h>(vec2(0x3c00u, 0x42004000u)) == vec4(1, 0, 2, 3)); const_assert bitcast<f16>(1h) == 1;
    const_assert 2048h + 1h == 2048h; const_assert f32(f16(0.1f)) != 0.1f; const_assert i32(-2.5h) == -2; const_assert u32(-1h) == 0;
    const_assert 1.5h * 1.5h == 2.25; const_assert 7h / 2 == 3.5; const_assert 7.5h % 2 == 1.5; const_assert length(vec2h(3, 4)) == 5;
    override gain: f16 = 2; override twice = gain * 2h; § h = twice;
    struct U { a: f16, @size(6) b: f16, @align(2) c: f16 } @group(2) @binding(0) var<uniform> u: U; var<workgroup> s: array<vec3h, 3>; § h = u.b + s[0].x;`,
  ),
  syntax: fragments(
    inMain,
    `
    let a = 0x1.8p1f + 0x.8 + 0x1p-2 + 1.e2 + .5 + 1e3f + 00.5 + 1f + 0X1.f; let b = 0x1f + 0xFu;
    let a = 1 /* outer /* inner */ outer */ + 2; // /* not a block
    let größe = 1; let 変数 = größe; let 𝒳 = 変数; let _a = 𝒳;
    let constructor = 1; let toString = constructor; let hasOwnProperty = toString;
    var a = 1; let b = a--1; let c = a - -b; let d = - -a; a--; a++;
    let a = 1; let b = 2; let c = vec2((a < b), b > a); let d = a < b || b > a; let e = select(a, b, a < b);
    let a = array<vec2<f32>,2>(); var b: array<vec2<f32>, 2>= a; var c: vec2<f32>=b[0];
    var a: array<i32, 1 << 2>; var b: array<i32, (8 >> 1)>; a = b; var c: array<i32, select(2, 4, 1 <= 2),>; c = a;
    let a = id << 1 < id >> 1; let b = id + 1 == id * 2 && id < 2 && a; let c = id & 1 & 2; let d = (id & 1) == 0;
    let a = min(1, 2,); ;; { ; } let b = vec2<f32,>(1, 2,);
    switch id { case 1, 2, : {} case 3, default, {} case 4u: { break; } }
    switch 1 { case 2u {} default: {} }
    @diagnostic(off, derivative_uniformity) if true @diagnostic(info, a.b) {} else if false {} else {}
    for (;;) { break; } for (_ = 1; false; _ = 2) {} for (const a = 1; a < 1;) {} while (false) {}
    var a = 1; (a) = 2; *&a = 3; (*(&a))++; a <<= 1; a >>= 1u; a %= 2; a ^= 1; a |= 1; a &= 1;
    loop { let a = 1; if id > 0 { continue; } let b = 2; continuing { let c = a; break if c > 0; } }
    loop { if id > 0 { break; } continuing { loop { break; } switch id { default { break; } } } }
    loop { break; let a = id + 1; continuing { seed = a; } }
    return; let a = 1; seed = 2;`,
  ),
  scopes: fragments(
    inMain,
    `
    let a = 1; { let a = a + 1; { var a = a; } } for (var a = a; a < 2; a++) { let a = 1; }
    let min = min(1, 2); let vec2f = vec2f(); let seed = seed; let Pair = Pair();
    fn sin(a: bool) -> bool { return a; } § if sin(true) {}
    fn f(f32: f32) -> f32 { return f32; } § _ = f(1);
    fn f() -> i32 { return 1; } § f(); let a = f() + f();`,
  ),
  numbers: fragments(
    inMain,
    `
    let a: f32 = 1; let b: u32 = 4294967295; let c: i32 = -2147483648; let d = 1 + 1.5; let e = id * 2;
    const big = 1 << 40; let a = big >> 30; let b: f32 = big;
    let a = 1 << id; let b: i32 = a; let c: u32 = 1 << 2u; let d = select(1, 2.5, id > 0);
    let zero = 0u; let a = id / zero; let far = 40u; let b = id << far; let c = tile[far]; let d = 1 / zero;
    let a = 4294967295u + 1u; let b = 0u - 1u; let c = 2147483647i + 1i; let d = -i32(-2147483648);
    let a = false && 1 / 0 == 0; let b = true || sqrt(-1.0) > 0; const c = false && array(1, 2)[1] == 0;
    let a = u32(-1i); let b = i32(4294967295u); let c = u32(-1.0); let d = i32(1e20); let e = bool(2); let f = f32(true);
    let a = input[0] / 0; let b = smoothstep(1, 0, input[0]); let c = extractBits(id, 32, 0);
    const table = array(1, 2, 3); let a: u32 = table[1]; let b: i32 = table[id]; let c: array<f32, 3> = table;
    const v = vec3(1, 2, 3); let a: vec2u = v.zy; let b = v[id]; let c = v * 0.5; let d: vec3f = vec3();
    const m = mat2x2(1, 2, 3, 4); let a = m * vec2(input[0]); let b = vec2(1, 2) * m; let c = m[id][id]; let d = 2 * m * m;
    let a = mat2x3f() * mat4x2f(); let b: mat3x4f = transpose(a); let c = mat2x2f(mat2x2(vec2(1.0), vec2(2.0)));
    let a = vec4(vec2(1), 2, id); let b = vec4f(a); let c = vec3<bool>(b.xyz); let d = vec4(a.xyz, 1).wzyx.rg;
    let a = array(vec2(1, 2), vec2(0.5)); let b = array(array(1), array(id)); let c = array<Pair, 2>()[1].b.y;
    let a = modf(1.5); var b = modf(input[0]); b = a; let c: i32 = frexp(vec2(8.0)).exp.x; const d = frexp(2.0); let e = d;
    let a = bitcast<f32>(id); let b = bitcast<vec2u>(vec2(1.0)); let c = bitcast<u32>(4294967295); let d = bitcast<u32>(-1);
    let a = sqrt(4); let b = countOneBits(7); let c = pack4xU8(vec4(1)); let d = dot4I8Packed(1, id); let e = ldexp(1, 2);
    let a = mix(vec2f(), vec2f(), 0.5); let b = refract(vec3f(), vec3f(), 1); let c = any(true) & all(vec2(true));`,
  ),
  memory: fragments(
    inMain,
    `
    var a = Pair(); let p = &a; p.b.x = 1; (*p).a += 1; let q = &p.b; q[1] = q.x; let r = q.yx;
    var v = vec4f(); v.zx = vec2(1, 2); v.xyz += vec3(1.0); v.wzy.xy = v.xy; v.zw[id] = 1; v.yx[1] *= 2;
    var m = mat2x2f(); m *= m; m *= 2; m[id] *= m; m[0][id] -= 1;
    let p = &data.items; p[arrayLength(p) - 1] = 1; _ = &input; _ = image; _ = linear;
    atomicLoad(&data.count); let r = atomicCompareExchangeWeak(&data.count, 0, 1); if r.exchanged { seed = r.old_value; }
    fn f(p: ptr<storage, array<u32>, read_write>, q: ptr<workgroup, u32>, r: ptr<uniform, u32>) { p[*r] = *q; } § f(&data.items, &tile[id], &limit);
    fn f(a: ptr<function, f32>, b: ptr<function, f32>) -> f32 { return *a + *b; } § var x = 1f; f(&x, &x);
    fn f(a: ptr<function, f32>, b: ptr<function, f32>) { *a = 1; } § var x = 1f; f(&x, &x);
    fn f(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSampleLevel(t, s, vec2(0.5), 0, vec2(-8, 7)); } § let t = image; textureStore(canvas, vec2(id), f(t, linear));
    let a = textureGather(1, image, linear, vec2f()) + textureLoad(image, textureDimensions(image, 1) - 1, textureNumLevels(image));
    let a = textureSampleBaseClampToEdge(image, linear, vec2f()) + textureSampleGrad(image, linear, vec2f(), vec2(1), vec2(1), vec2(1));`,
  ),
  uniformity: fragments(
    inMain,
    `
    if group.x == 0 && limit > 0 && input[0] > 0 && arrayLength(&data.items) > 0 { workgroupBarrier(); }
    if id == 0 { tile[0] = 1; } workgroupBarrier(); if workgroupUniformLoad(&tile[0]) == 1 { storageBarrier(); }
    for (var i = 0u; i < id; i++) { if i == 2 { break; } } workgroupBarrier();
    switch id { case 1 { break; } default {} } workgroupBarrier();
    var a = vec2(id); a.yx = vec2(0); if a.x == 0 { workgroupBarrier(); }
    var a = id; a = 0; if a == 0 { workgroupBarrier(); }
    var a = 0u; if limit > 0 { a = id; return; } if a == 0 { workgroupBarrier(); }
    for (var s = 2u; s > 0; s >>= 1) { var a = 0u; if a == 0 { workgroupBarrier(); } a = id; }
    if textureLoad(image, vec2(0), 0).x > 0 { textureBarrier(); }
    fn f(a: u32) -> u32 { if a == 0 { return 1; } return 2; } § f(id); if f(limit) == 1 { workgroupBarrier(); }
    fn f(p: ptr<function, u32>) { *p = 1; } § var a = id; f(&a); if a == 1 { workgroupBarrier(); }`,
  ),
  declarations: fragments(
    inModule,
    `
    requires pointer_composite_access, packed_4x8_integer_dot_product,; diagnostic(off, derivative_uniformity);
    fn f() -> A { return A(c); } alias A = B; struct B { a: array<i32, n>, }; const c = array(1, n); const n = 2;
    const_assert n > 1; const n = 2; const_assert(true);
    alias vec3f = i32; const a: vec3f = 1; struct S { vec3f: vec3f, read: f32 }
    const workgroup_id = 1; @compute @workgroup_size(workgroup_id, 2u,) fn main(@builtin(workgroup_id,) a: vec3u,) {}
    struct In { @builtin(workgroup_id) a: vec3u, @builtin(num_workgroups) b: vec3u } @compute @workgroup_size(1) fn main(i: In) { if i.a.x == 0 { workgroupBarrier(); } }
    @compute @workgroup_size(2, 3) fn main(@builtin(global_invocation_index) a: u32, @builtin(workgroup_index) b: u32) { _ = a + b; }
    struct S { @size(32) a: f32, @align(64) b: array<f32, 3> } @group(0) @binding(0) var<uniform> s: S;
    override n = 4u; override m = n * 2; var<workgroup> a: array<f32, m>; fn f(p: ptr<workgroup, array<f32, m>>) {} @compute @workgroup_size(n) fn main() { f(&a); }
    override unset: u32; var<workgroup> a: array<f32, unset>; var<private> b = 1 / (unset - 1); fn f() { a[7] = 1; }
    var<workgroup> n: atomic<i32>; var<workgroup> flag: bool; @compute @workgroup_size(1) fn main() { let a: i32 = workgroupUniformLoad(&n); }
    @group(0) @binding(0) var<uniform> a: f32; @group(0) @binding(0) var<uniform> b: f32; fn f() { _ = a + b; }
    fn f() -> i32 { loop { return 1; } } fn g() -> i32 { switch 1 { default { return 1; } } } fn h() -> i32 { { return 1; } let a = 1; }
    @group(0) @binding(0) var a: texture_1d<u32>; @group(0) @binding(1) var b: texture_storage_2d_array<r32sint, read_write>; @group(0) @binding(2) var c: texture_3d<f32>; @compute @workgroup_size(1) fn main() { textureStore(b, vec2u(), textureNumLayers(b), textureLoad(b, vec2i(), textureLoad(a, 0, 0).x)); _ = textureDimensions(c).z; }
    fn unused() -> f32 { if false { discard; } return dpdx(1.0); } fn alsoUnused() { _ = unused(); }
    struct Out { @builtin(position) @invariant p: vec4f, @location(0) @interpolate(flat, either) n: u32 } @group(0) @binding(0) var sky: texture_cube<f32>; @group(0) @binding(1) var s: sampler; @group(0) @binding(2) var depth: texture_depth_2d; fn shade() -> vec4f { return textureSample(sky, s, vec3f()); } @vertex fn vs(@builtin(vertex_index) i: u32) -> Out { return Out(); } @fragment fn fs(o: Out) -> @location(0) vec4f { if o.n == 0 { discard; } return shade(); }`,
  ),
};
