import { readFileSync } from 'node:fs';
import { assertCrossCheck } from 'downlevel/testing';

const wgsl = readFileSync('double.wgsl', 'utf8');
const { runs } = await assertCrossCheck({ wgsl, bindings: { data: [1, 2] }, threads: 2 });
console.log(JSON.stringify(runs));
