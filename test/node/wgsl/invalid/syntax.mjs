import { fragments, inMain, inModule } from '../programs.mjs';

export const syntax = {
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
