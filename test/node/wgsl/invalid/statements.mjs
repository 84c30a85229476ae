import { fragments, inMain } from '../programs.mjs';

export const statements = {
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
};
