import { createEngine } from 'downlevel';
import * as THREE from 'three';
import { COUNT, createParticles, frame, LOOK } from './particles.js';

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') });
const context = renderer.getContext();
const engine = await createEngine({ context });
const { positions, step } = await createParticles(engine);
const shared = engine.share(positions);

const geometry = new THREE.BufferGeometry();
geometry.setAttribute('position', new THREE.GLBufferAttribute(shared.buffer, context.FLOAT, 4, 4, COUNT));
// three.js cannot see the positions, so it is told how far they reach.
geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 3);
const material = new THREE.PointsMaterial({ ...LOOK, blending: THREE.AdditiveBlending, sizeAttenuation: false });
const scene = new THREE.Scene().add(new THREE.Points(geometry, material));
const camera = new THREE.PerspectiveCamera(45);
frame(renderer, camera);

engine.loop(async () => {
  step();
  await shared.update();
  renderer.render(scene, camera);
});
