import { expect } from 'chai';
import { HEADER } from '../../src/backends/webgl2/glsl/header.js';
import { checkGlslRules } from '../support/glsl-rules.mjs';

const shader = (body, before = '') => `${HEADER}uniform int n;\nout uvec4 o;\n${before}\nvoid main() {\n${body}\n}`;
const WRITE = 'o = uvec4(1);';
const kernel = (line, before) => shader(`  int v0 = n < 0 ? (-1) : n;\n  ${line}\n${WRITE}`, before);

describe('the check of GLSL rules', () => {
  it('accepts a shader that keeps them', () => {
    const body = `int a = int(n < 2); int b[2]; for (int i = 0; i < 2; i++) { b[i] = int(n << 1); }\n${WRITE}`;
    expect(() => checkGlslRules(kernel(''))).not.to.throw();
    expect(() => checkGlslRules(shader(body, 'int f(int p, int q) { return p; }'))).not.to.throw();
  });

  for (const [fault, source] of [
    ['a struct', shader(WRITE, 'struct S { int a; };')],
    ['a low precision', shader(`mediump int a = 0; ${WRITE}`)],
    ['no highp precision for sampler3D', shader(WRITE, 'uniform sampler3D s;')],
    ['a switch', shader(`switch (n) { default: break; } ${WRITE}`)],
    ['an array in a uniform block', shader(WRITE, 'uniform B { vec4 v[2]; };')],
    ['plain texelFetch', shader('o = texture(s, vec2(0));', 'uniform usampler2D s;')],
    ['differs between drivers', shader('o = uvec4(round(1.5));')],
    ['no initial value', shader(`int a; ${WRITE}`)],
    ['no initial value', shader(`int a[2]; int b[2]; for (int i = 0; i < 2; i++) b[i] = 0; ${WRITE}`)],
    ['no initial value', shader(`int a[3]; for (int i = 0; i < 2; i++) a[i] = 0; ${WRITE}`)],
    ['no initial value', shader(`int a[2]; for (int i = 0; i < 2; i++) a[n] = 0; ${WRITE}`)],
    ['a bool made a number', shader('o = uvec4(3 * int(n < 2));')],
    ['a return from main', shader(`if (n == 0) return; ${WRITE}`)],
    ['exactly once', shader(`if (n == 0) { ${WRITE} }`)],
    ['exactly once', shader(`${WRITE} o.x += 1u;`)],
    ['an else', kernel('if (n == 0) { v0 = 1; } else { v0 = 2; }')],
    ['an early return', kernel('', 'int f(int p) { if (p < 0) return 0; return p; }')],
    ['work in an arm', kernel('int v1 = n < 0 ? -v0 * 2 : v0;')],
    ['work in an arm', kernel('', 'int f(int p) { return p < 0 ? 1 : p > 9 ? 2 : p; }')],
    ['gl_PointSize', `${HEADER}void main() { gl_Position = vec4(0); }`],
  ]) {
    it(`finds: ${fault}`, () => expect(() => checkGlslRules(source)).to.throw(fault));
  }
});
