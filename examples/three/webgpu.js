import { createEngine } from 'downlevel';
import * as THREE from 'three/webgpu';
import { COUNT, createParticles, frame, LOOK } from './particles.js';

const renderer = new THREE.WebGPURenderer({ canvas: document.querySelector('canvas'), alpha: false });
await renderer.init();
if (!renderer.backend.device) throw new Error('This browser has no WebGPU. Try webgl.html.');
const engine = await createEngine({ device: renderer.backend.device });
const { positions, step } = await createParticles(engine);
const shared = engine.share(positions);

// three.js makes no buffer for an attribute that has one already.
const attribute = new THREE.BufferAttribute(new Float32Array(4 * COUNT), 4);
renderer.backend.get(attribute).buffer = shared.buffer;
const geometry = new THREE.BufferGeometry().setAttribute('position', attribute);
geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 3);
const material = new THREE.PointsMaterial({ ...LOOK, blending: THREE.AdditiveBlending });
const scene = new THREE.Scene().add(new THREE.Points(geometry, material));
const camera = new THREE.PerspectiveCamera(45);
frame(renderer, camera);

engine.loop(async () => {
  step();
  await shared.update();
  renderer.render(scene, camera);
});
