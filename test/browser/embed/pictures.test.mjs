import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { filled, frames, until, usePage } from './support.mjs';

describe("an element's picture", () => {
  const page = usePage();

  forEachBackend((backend) => {
    it('is drawn by all three, on one engine', async () => {
      const [shader, phantom, nbody] = await Promise.all([
        page.show('shader', { backend, source: filled('step(size / 2, position), 0') }),
        page.show('phantom', { backend, paused: '', radius: 50, ramp: 'black rgb(0, 128, 255)' }),
        page.show('nbody', { backend, paused: '', preset: 'figure-eight', colors: 'lime', width: 64, height: 32 }),
      ]);
      expect(page.engines).to.have.lengthOf(1);
      expect(nbody.activeBackend).to.equal(backend);
      expect(await page.colorAt(shader, 0.9, 0.1)).to.deep.equal([255, 0, 0]);
      expect(await page.colorAt(shader, 0.1, 0.9)).to.deep.equal([0, 255, 0]);
      expect(await page.colorAt(phantom)).to.deep.equal([0, 128, 255]);
      // The third body of the figure eight starts at the origin.
      const [red, green] = await page.colorAt(nbody);
      expect([red, green > 128]).to.deep.equal([0, true]);
      expect(await page.colorAt(nbody, 0.5, 0.05)).to.deep.equal([0, 0, 0]);
    });
  });

  it('follows a shader as its script or its attribute changes', async () => {
    const element = await page.show('shader', {}, `<script type="text/wgsl">${filled('1, 0, 0')}</script>`);
    await page.untilColor(element, [255, 0, 0]);
    element.firstChild.textContent = filled('0, 1, 0');
    await page.untilColor(element, [0, 255, 0]);
    element.setAttribute('src', URL.createObjectURL(new Blob([filled('0, 0, 1')])));
    await page.untilColor(element, [0, 0, 255]);
    for (const red of [0, 0.5, 1]) {
      element.setAttribute('source', filled(`${red}, 1, 1`));
      await Promise.resolve();
    }
    await page.untilColor(element, [255, 255, 255]);
  });

  it('gives a shader the time and the pointer', async () => {
    const element = await page.show('shader', { source: filled('step(0.05, time), pointer.x / size.x, pressed') });
    await page.untilColor(element, [255, 128, 0]);
    const box = element.shadowRoot.querySelector('[role=img]');
    box.dispatchEvent(new PointerEvent('pointerdown', { clientX: 8, clientY: 8, buttons: 1 }));
    await page.untilColor(element, [255, 64, 255]);
    box.dispatchEvent(new PointerEvent('pointerleave'));
    await page.untilColor(element, [255, 64, 0]);
  });

  it('runs a whole compute kernel, with its own names, a struct and a barrier', async () => {
    const source = `
      struct Inputs { size: vec2f, time: f32 }
      @group(0) @binding(0) var<uniform> inputs: Inputs;
      @group(0) @binding(1) var screen: texture_storage_2d<rgba8unorm, write>;
      var<workgroup> blue: f32;
      @compute @workgroup_size(5, 5)
      fn paint(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
        if (local == 0) { blue = 1; }
        workgroupBarrier();
        textureStore(screen, id.xy, vec4f(inputs.size / 255, blue, 1));
      }`;
    const element = await page.show('shader', { source, 'full-quality': '' });
    expect(await page.colorAt(element, 0.99, 0.99)).to.deep.equal([32, 16, 255]);
  });

  it("follows the ball's attributes, and goes back to the default when one is removed", async () => {
    const element = await page.show('phantom', { paused: '', radius: 50, ramp: '#000 #0f0' });
    await page.untilColor(element, [0, 255, 0]);
    element.removeAttribute('ramp');
    await page.untilColor(element, [255, 80, 40]);
  });

  it('restarts the bodies for a new count, and not for a new colour', async () => {
    const element = await page.show('nbody', { count: 10 });
    const [{ live }] = page.engines;
    const before = [...live];
    element.setAttribute('colors', 'red');
    await frames(3);
    expect([...live]).to.have.members(before);
    element.setAttribute('count', 20);
    await until(() => page.viewOf(element).bodies === 20);
    expect(live.size).to.equal(before.length);
  });

  it('follows the size of its element, even while paused', async () => {
    const element = await page.show('shader', { source: filled('size / 255, time'), paused: '', width: null });
    element.style.cssText = 'width:50px;height:30px';
    await page.untilColor(element, [50, 30, 0]);
  });

  it('takes a size in pixels or as a percentage, and heeds a max-height', async () => {
    const sizeOf = async (attributes) => {
      const element = page.add('phantom', { paused: '', ...attributes });
      await frames(1);
      const { offsetWidth, offsetHeight } = element.shadowRoot.querySelector('[role=img]');
      return [offsetWidth, offsetHeight];
    };
    page.corner.style.display = 'block';
    expect(await sizeOf({ width: '60px', height: '20px' })).to.deep.equal([60, 20]);
    expect(await sizeOf({ width: '25%', height: 20 })).to.deep.equal([100, 20]);
    expect(await sizeOf({ width: 90, height: 90, style: 'max-height:20px' })).to.deep.equal([90, 20]);
  });

  it('takes a colour in any space', async () => {
    const element = await page.show('phantom', { paused: '', radius: 50, ramp: 'black color(srgb-linear 0 1 0.2158)' });
    expect(await page.colorAt(element)).to.deep.equal([0, 255, 128]);
  });

  it('has a size with no help from the page', async () => {
    const element = page.add('phantom', { paused: '', width: null, height: null });
    await frames(1);
    expect([element.offsetWidth, element.offsetHeight]).to.deep.equal([300, 169]);
    page.corner.style.display = 'block';
    expect([element.offsetWidth, element.offsetHeight]).to.deep.equal([400, 225]);
  });
});
