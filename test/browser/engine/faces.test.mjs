import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { SCALE, throws } from '../../support/engine.mjs';

/** Every name that a loop, a spread or a log can show. */
function namesOf(object) {
  const names = new Set();
  for (let link = object; link !== Object.prototype; link = Object.getPrototypeOf(link)) {
    for (const name of Object.getOwnPropertyNames(link)) if (name !== 'constructor') names.add(name);
  }
  return [...names];
}

const words = (text) => text.split(' ');
const asJson = (value) => JSON.parse(JSON.stringify(value));

describe('engine: what callers hold', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });

    it('shows only the documented members of a buffer and a texture', () => {
      const buffer = context.engine.buffer(512);
      const texture = context.engine.texture({ width: 2, format: 'r32float', mipLevelCount: 2 });
      const shape = {
        width: 2,
        height: 1,
        depthOrArrayLayers: 1,
        dimension: '2d',
        mipLevelCount: 2,
        format: 'r32float',
      };
      expect(namesOf(buffer)).to.have.members(words('byteLength write read clear copyFrom range destroy'));
      expect(namesOf(texture)).to.have.members([...Object.keys(shape), ...words('write read view destroy')]);
      expect(namesOf(buffer.range(256))).to.have.members(words('buffer byteOffset byteLength'));
      expect(asJson(buffer.range(256))).to.eql({ buffer: { byteLength: 512 }, byteOffset: 256, byteLength: 256 });
      expect(asJson(texture.view({ baseMipLevel: 1 }))).to.eql({ texture: shape, baseMipLevel: 1, mipLevelCount: 1 });
    });

    it('shows only the documented members of an engine, a kernel and a view', async () => {
      const { engine } = context;
      const kernel = await engine.kernel(SCALE);
      const view = engine.view(document.createElement('div'));
      expect(asJson(engine)).to.have.keys(words('backend limits abilities report'));
      expect(namesOf(kernel)).to.have.members(words('backend workgroupSize bindings dispatch layout explain'));
      expect(asJson(kernel).bindings[0]).to.have.keys(words('name group binding kind access type'));
      for (const pass of kernel.explain().passes) expect(['name', 'code']).to.include.members(namesOf(pass));
      expect(namesOf(view)).to.have.members(words('canvas size draw points read destroy'));
      view.destroy();
    });

    it('makes buffers that frameworks do not take for plain data, and refuses a copy of one', () => {
      const buffer = context.engine.buffer(4);
      expect(Object.prototype.toString.call(buffer)).to.equal('[object Buffer]');
      expect(Object.getPrototypeOf(buffer)).not.to.equal(Object.prototype);
      throws(() => context.engine.buffer(4).copyFrom({ ...buffer }), 'argument', /a buffer/);
    });
  });
});
