import { expect } from 'chai';
import { filled, frames, isShown, messageOf, until, usePage } from './support.mjs';

const OWN_ENTRY = '@compute @workgroup_size(1) fn main()';
const UNIFORM = '@group(0) @binding(0) var<uniform>';
const FAULTS = [
  ['nbody', { count: 'lots' }, `the attribute 'count' must be a whole number from 2 to 1048576, not "lots"`],
  ['nbody', { preset: 'ring' }, "'preset' must be one of disc, collision, plummer, figure-eight"],
  ['nbody', { colors: 'red blurple' }, "'colors' must be 1 to 8 opaque colours"],
  ['nbody', { colors: 'rgb(0 0 0 / 50%)' }, 'opaque colours, such as'],
  ['nbody', { width: '20em' }, "'width' must be a number of pixels, or a percentage"],
  ['nbody', { method: 'guess', count: 4 }, "'method' must be one of direct, tiled, fast"],
  ['nbody', { backend: 'vulkan' }, "'backend' must be one or more of webgpu, webgl2, wasm, cpu"],
  ['phantom', { speed: '' }, `'speed' must be a number from 0 to 16, not ""`],
  ['phantom', { decay: 7 }, "'decay' must be a finite number from 0 to 1, not 7"],
  ['phantom', { 'ramp-max': 0 }, "the attribute 'ramp-max' must be a finite number above 0"],
  ['phantom', { 'trail-offset': '1' }, "'trail-offset' must be two numbers"],
  ['shader', {}, 'there is no shader'],
  ['shader', { src: '/absent.wgsl' }, '"/absent.wgsl", which could not be loaded: the server answered 404'],
  ['shader', { src: 'data:,' }, 'the file is empty'],
  ['shader', { src: '/index.html' }, 'the server sent an HTML page'],
  ['shader', { source: `\n${filled('sise, 0')}` }, "2:51: unknown value 'sise'"],
  ['shader', { source: `\r\r${filled('sise, 0')}` }, "3:51: unknown value 'sise'"],
  ['shader', { source: `${UNIFORM} gain: f32; ${filled('gain, time, 0')}` }, "nothing supplies 'gain'"],
  ['shader', { source: `struct U { time: f32, n: f32 } ${UNIFORM} u: U; ${filled('u.n, 0, 0')}` }, "supplies 'u.n'"],
  ['shader', { source: filled('size, 0').slice(0, -1) }, 'found the end of the source'],
  ['shader', { source: 'fn main() { _ = time; }' }, "must have 'fn pixel(position: vec2f) -> vec4f'"],
  ['shader', { source: `const time = 1; ${filled('1, 1, 1')}` }, 'without declaring them'],
  ['shader', { source: `${OWN_ENTRY} {}` }, 'the shader draws nothing'],
  ['shader', { source: `@group(0) @binding(0) var<storage> a: f32; ${OWN_ENTRY} { _ = a; }` }, "nothing supplies 'a'"],
];

describe('an element that fails', () => {
  const page = usePage();

  for (const [name, attributes, cause] of FAULTS) {
    it(`says: ${cause}`, async () => {
      const element = await page.show(name, attributes);
      expect(element.state).to.equal('failed');
      expect(messageOf(element)).to.include(`<downlevel-${name}>: `).and.include(cause);
    });
  }

  it('shows markup in a message as text', async () => {
    const element = await page.show('nbody', { preset: '<b>bold</b>' });
    expect(messageOf(element)).to.include('<b>bold</b>');
    expect(element.shadowRoot.querySelector('b')).to.equal(null);
  });

  it('keeps a long line of source within its column, scrolled to the fault', async () => {
    page.corner.style.cssText += ';display:grid;grid-template-columns:1fr 1fr';
    const element = await page.show('shader', { source: filled('0, 0, unknown'), width: null, height: null });
    expect(element.offsetWidth).to.equal(200);
    const text = element.shadowRoot.querySelector('[role=alert] div').firstChild;
    const caret = new Range();
    caret.setStart(text, text.data.indexOf('^'));
    caret.setEnd(text, text.data.indexOf('^') + 1);
    expect(caret.getBoundingClientRect().left).to.be.within(0, 190);
  });

  it('shows its fallback content, sends an event, and runs again once it is mended', async () => {
    const element = await page.show('shader', { source: filled('1, 0, 0') }, '<p>Red</p>');
    expect(isShown(element.firstChild)).to.equal(false);
    element.setAttribute('source', filled('1, 0'));
    const { error } = await new Promise((resolve) => element.addEventListener('error', resolve));
    expect([error.code, error.line, element.error]).to.deep.equal(['compile', 1, error]);
    expect(isShown(element.firstChild)).to.equal(true);
    expect(page.engines[0].live.size).to.equal(0);
    element.setAttribute('source', filled('0, 1, 0'));
    await page.untilColor(element, [0, 255, 0]);
    expect([isShown(element.firstChild), messageOf(element), element.error]).to.deep.equal([false, '', undefined]);
  });

  it('lets a listener for its error rewrite its children', async () => {
    const element = page.add('nbody', { count: 0 });
    let errors = 0;
    element.addEventListener('error', () => ++errors < 10 && (element.textContent = 'Sorry'));
    await frames(3);
    expect(errors).to.equal(1);
  });

  it('fails alone when its loop never ends', async () => {
    const source = 'fn pixel(p: vec2f) -> vec4f { var x = p.x; while (x > 0) { x = abs(x); } return vec4f(x); }';
    const good = await page.show('phantom');
    const bad = page.add('shader', { source });
    await until(() => bad.state === 'failed');
    expect([bad.error.code, good.state]).to.deep.equal(['limit', 'running']);
  });
});
