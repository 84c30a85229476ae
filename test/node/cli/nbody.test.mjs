import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { formatBodies, parseBodies } from '../../../src/kernels/nbody/csv/index.js';
import { figureEight } from '../../../src/kernels/nbody/index.js';
import { useCli } from './support.mjs';

describe('downlevel nbody', () => {
  const cli = useCli();

  it('prints the final state, with its progress and the drift on stderr', async () => {
    const { status, stdout, stderr } = await cli.run(['nbody', 'figure-eight', '--steps', '333']);
    expect(status).to.equal(0);
    // After a third of the period, the first body has gone to the middle.
    expect(Math.hypot(...parseBodies(stdout).positions.subarray(0, 3))).to.be.below(0.01);
    expect(stderr).to.match(/\[#{30}\] 333 of 333 steps/);
    expect(Math.abs(Number(/energy drift (\S+)/.exec(stderr)[1]))).to.be.below(1e-4);
  });

  it('runs a file with the settings given, and writes another', async () => {
    writeFileSync(join(cli.folder, 'pair.csv'), 'Mass;X;Y;Z;VX;VY;VZ\n2;0,5;0;0;0;0,5;0\n2;-0,5;0;0;0;-0,5;0\n');
    const settings = ['--dt', `${Math.PI / 200}`, '--steps', '200', '--G', '0.25', '--method', 'fast'];
    const result = await cli.json(['nbody', 'pair.csv', ...settings, '--output', 'end.csv']);
    expect(result).to.include({ status: 0, ok: true, count: 2, method: 'fast', softening: 0 });
    expect(result.energy.initial.total).to.be.closeTo(-0.5, 1e-6);
    expect(parseBodies(readFileSync(join(cli.folder, 'end.csv'))).positions[0]).to.be.closeTo(-0.5, 1e-3);
  });

  it('gives standard input back bit for bit after no steps', async () => {
    const input = formatBodies(figureEight());
    expect((await cli.run(['nbody', '-', '--steps', '0'], { input })).stdout).to.equal(input);
  });

  it('names the cause of a refusal', async () => {
    await Promise.all([
      cli.expectRefusal(['nbody', 'plumer'], 'the presets are plummer'),
      cli.expectRefusal(['nbody', '-'], '<stdin>: line 2: vz', { input: 'x,y,z,vx,vy,vz,mass\n1,2,3,4,5,six,7' }),
      cli.expectRefusal(['nbody', 'disc', '--output', 'nowhere/end.csv'], 'cannot write nowhere/end.csv'),
      cli.expectRefusal(['nbody', 'disc', '--steps', '1.5'], '--steps must be a whole number'),
    ]);
  });
});
