import { expect } from 'chai';
import { filled, frames, until, usePage } from './support.mjs';

const MOVING = filled('fract(time), 0, 0');

describe("an element's life", () => {
  const page = usePage();

  async function drawsIn(element, frameCount) {
    await frames(3);
    const before = page.viewOf(element).draws;
    await frames(frameCount);
    return page.viewOf(element).draws - before;
  }

  it('shares one engine among twenty, and frees what each held as it goes', async () => {
    const kept = await page.show('shader', { source: MOVING });
    const [{ live, isDestroyed }] = page.engines;
    const held = [...live];
    const kinds = [['nbody', { count: 8 }], ['phantom'], ['shader', { source: MOVING }]];
    const others = await Promise.all(Array.from({ length: 19 }, (_, index) => page.show(...kinds[index % 3])));
    expect(others.map(({ state }) => state)).to.deep.equal(Array(19).fill('running'));
    expect(page.engines).to.have.lengthOf(1);
    others.forEach((element) => element.remove());
    await frames(1);
    expect([...live]).to.have.members(held);
    expect(await drawsIn(kept, 5)).to.be.above(0);
    kept.remove();
    await frames(1);
    expect([live.size, await isDestroyed()]).to.deep.equal([0, true]);
  });

  it('frees what it held whenever it is removed while it starts', async () => {
    await page.show('shader', { source: MOVING });
    const [{ live }] = page.engines;
    const held = [...live];
    for (let wait = 0; wait < 5; wait++) {
      const elements = [page.add('nbody', { count: 8 }), page.add('phantom')];
      await frames(wait);
      elements.forEach((element) => element.remove());
    }
    await frames(5);
    expect([...live]).to.have.members(held);
  });

  it('carries on when moved, and starts again when put back', async () => {
    const element = await page.show('phantom');
    const view = page.viewOf(element);
    page.corner.prepend(element);
    await frames(3);
    expect(page.viewOf(element)).to.equal(view);
    element.remove();
    await frames(1);
    page.corner.append(element);
    await until(() => element.state === 'running');
  });

  it('starts nothing until it is seen, and pauses off screen', async () => {
    page.corner.style.top = '200vh';
    const element = page.add('shader', { source: MOVING });
    await frames(5);
    expect([element.state, page.engines.length]).to.deep.equal(['waiting', 0]);
    page.corner.style.top = '0';
    await new Promise((resolve) => element.addEventListener('ready', resolve));
    page.corner.style.top = '200vh';
    await until(() => element.state === 'paused');
    expect(await drawsIn(element, 5)).to.equal(0);
    page.corner.style.top = '0';
    await until(async () => (await drawsIn(element, 2)) > 0);
  });

  it('draws nothing more while paused, or if its shader ignores the time', async () => {
    const element = await page.show('shader', { source: MOVING, paused: '' });
    const still = await page.show('shader', { source: filled('1, 0, 0') });
    expect([await drawsIn(element, 5), await drawsIn(still, 5)]).to.deep.equal([0, 0]);
    element.setAttribute('paused', 'false');
    await until(async () => (await drawsIn(element, 2)) > 0);
  });

  it('has an accessible name, and sets no attribute on itself', async () => {
    const element = await page.show('phantom');
    const name = () => element.shadowRoot.querySelector('[role=img]').getAttribute('aria-label');
    expect(name()).to.equal('A glowing ball with a fading trail');
    expect(element.getAttributeNames()).to.have.members(['backend', 'width', 'height']);
    element.setAttribute('alt', 'Our logo');
    await until(() => name() === 'Our logo');
  });

  describe('on a slow device', () => {
    /** Makes the device take this long over each frame. */
    function slowDown(milliseconds) {
      const [{ engine }] = page.engines;
      const { finish } = engine;
      engine.finish = () => new Promise((resolve) => setTimeout(resolve, milliseconds)).then(finish);
    }

    it('lowers its resolution, unless it is told not to', async () => {
      const attributes = { source: MOVING, width: 160, height: 100 };
      const element = await page.show('shader', attributes);
      const pinned = await page.show('shader', { ...attributes, 'full-quality': '' });
      const canvas = element.shadowRoot.querySelector('canvas');
      slowDown(60);
      await until(() => page.viewOf(element).size.width < 120);
      expect(canvas.getBoundingClientRect().width).to.be.closeTo(160, 0.5);
      expect(page.viewOf(pinned).size.width).to.equal(160);
    });

    it('lowers its count of bodies', async () => {
      const element = await page.show('nbody', { count: 200 });
      expect(page.viewOf(element).bodies).to.equal(200);
      slowDown(60);
      await until(() => page.viewOf(element).bodies < 200);
    });
  });
});
