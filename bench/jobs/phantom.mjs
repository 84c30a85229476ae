import { words } from '../../test/cases/data.mjs';

const WIDTH = 640;
const HEIGHT = 480;
const TRAIL = 5;

const centreAt = (frame) => [Math.fround(2 * Math.cos(frame * 0.35)), Math.fround(1.2 * Math.sin(frame * 0.5)), 0, 0];

function drawFrame(image, { centres, trail, radius, decay }) {
  const places = Float32Array.from(centres.flat());
  for (let row = 0, at = 0; row < HEIGHT; row++) {
    const y = (HEIGHT / 2 - row - 0.5) * 0.01;
    for (let column = 0; column < WIDTH; column++, at += 4) {
      const x = (column + 0.5 - WIDTH / 2) * 0.01;
      let light = 0;
      for (let i = 0, weight = 1; i < trail; i++, weight *= decay) {
        const dx = x - places[4 * i];
        const dy = y - places[4 * i + 1];
        const reach = Math.sqrt(dx * dx + dy * dy) / radius;
        if (reach < 2) light += reach < 1 ? weight : weight * 0.3 * (2 - reach);
      }
      const hot = light > 1;
      image[at] = hot ? 255 : 255 * light + 0.5;
      image[at + 1] = hot ? 80 : 127.5 * light + 0.5;
      image[at + 2] = hot ? 40 : 255 * light + 0.5;
      image[at + 3] = 255;
    }
  }
}

export const phantomBall = {
  name: '640 x 480 phantom ball, 5 frames',
  problem: 'phantom',
  // A channel may round either way, and a pixel or two may lie within rounding error of a sharp edge.
  accuracy: { tolerance: 1, outliers: 6 },
  wgsl: `
    struct Params { centres: array<vec4f, ${TRAIL}>, trail: u32, radius: f32, decay: f32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;

    @compute @workgroup_size(8, 8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let size = textureDimensions(image);
      if (id.x >= size.x || id.y >= size.y) { return; }
      let point = (vec2f(id.xy) + 0.5 - vec2f(size) * 0.5) * vec2f(0.01, -0.01);
      var light = 0.0;
      var weight = 1.0;
      for (var i = 0u; i < params.trail; i++) {
        let reach = distance(point, params.centres[i].xy) / params.radius;
        light += weight * select(0.3 * max(2 - reach, 0), 1, reach < 1);
        weight *= params.decay;
      }
      textureStore(image, id.xy, select(vec4f(light, light * 0.5, light, 1), vec4f(255, 80, 40, 255) / 255, light > 1));
    }`,

  packParams: ({ centres, trail, radius, decay }) =>
    words(['f32', ...centres.flat()], ['u32', trail], ['f32', radius, decay, 0]),

  create: (scale) => ({
    resources: { image: { width: WIDTH, height: HEIGHT, format: 'rgba8unorm' } },
    dispatches: Array.from({ length: Math.ceil(5 * scale) }, (_, frame) => {
      const centres = Array.from({ length: TRAIL }, (_, age) => centreAt(frame - age));
      return { params: { centres, trail: TRAIL, radius: 1, decay: 0.8 }, workgroups: [WIDTH / 8, HEIGHT / 8] };
    }),
    outputs: ['image'],
  }),

  javascript({ dispatches }) {
    const image = new Uint8Array(WIDTH * HEIGHT * 4);
    for (const { params } of dispatches) drawFrame(image, params);
    return { image };
  },
};
