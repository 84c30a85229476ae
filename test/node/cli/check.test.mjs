import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { BACKEND_NAMES } from '../../../src/core/device.js';
import { DOUBLE, INVALID } from '../../support/faulty-kernels.mjs';
import { checkGlslRules } from '../../support/glsl-rules.mjs';
import { useCli } from './support.mjs';

const SLOW = `@group(0) @binding(0) var<storage, read> places: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
@group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>>;
@compute @workgroup_size(64) fn gather(@builtin(global_invocation_id) id: vec3u) { out[id.x] = places[id.x]; }
@compute @workgroup_size(64) fn scatter(@builtin(global_invocation_id) id: vec3u) {
  out[places[id.x]] = id.x;
}
@compute @workgroup_size(512) fn rank(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = atomicAdd(&bins[places[id.x]], 1u);
  storageBarrier();
}`;
const SIZED = `override size: u32;\n${DOUBLE.replace('(4)', '(size)')}`;

describe('downlevel check', () => {
  const cli = useCli();

  function file(name, contents) {
    mkdirSync(dirname(join(cli.folder, name)), { recursive: true });
    writeFileSync(join(cli.folder, name), contents);
    return name;
  }

  it('gives a plan for each entry point and backend, with the line that forces a slow path', async () => {
    const { status, ok, files } = await cli.json(['check', file('slow.wgsl', SLOW)]);
    expect([status, ok]).to.eql([0, true]);
    const { entryPoints } = files[0];
    expect(entryPoints.map(({ name }) => name)).to.eql(['gather', 'scatter', 'rank']);
    expect(entryPoints[0].plans.map(({ backend }) => backend)).to.eql(BACKEND_NAMES);
    const linesOn = (wanted) =>
      entryPoints.map(({ plans }) =>
        plans.find(({ backend }) => backend === wanted).notes.flatMap(({ line }) => line ?? []),
      );
    expect(linesOn('webgl2')).to.eql([[], [6], [9]]);
    expect(linesOn('webgpu'), 'a workgroup past the default limit').to.eql([[], [], [8]]);
    const { stdout } = await cli.run(['check', 'slow.wgsl', '--entry', 'scatter', '--backend', 'WebGL2']);
    expect(stdout).to.match(/scattered.*\n +6 \| out\[places\[id.x\]\] = id.x;\n\n1 entry point in 1 file: 0 errors/);
  });

  it('says what a store of a single half costs', async () => {
    const input = `enable f16; @group(0) @binding(0) var<storage, read_write> data: array<f16>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`;
    const { stdout } = await cli.run(['check', '-', '--backend', 'webgl2'], { input });
    expect(stdout).to.include("Stores to half of a word of 'data' take a scratch buffer");
  });

  it('shows an error with carets, and goes on through a folder', async () => {
    file('shaders/bad.wgsl', INVALID);
    file('shaders/inner/good.wgsl', DOUBLE);
    file('shaders/library.wgsl', 'fn half(x: f32) -> f32 { return x / 2; }');
    const { status, stdout } = await cli.run(['check', 'shaders']);
    expect(status).to.equal(1);
    expect(stdout).to.match(/bad\.wgsl:4:14: error: .*missing.*\ndata\[id.x\] = missing;\n {13}\^{7}\n/);
    expect(stdout).to.include('1 entry point in 3 files: 1 error, 1 warning');
  });

  it('prints GLSL and nothing else, from standard input too', async () => {
    const { status, stdout } = await cli.run(['check', '-', '--emit', 'glsl'], { input: DOUBLE });
    expect(status).to.equal(0);
    expect(stdout).to.match(/^#version 300 es\n/);
    checkGlslRules(stdout.replace(/\/\/ End of .*\n/, ''));
  });

  it('asks for the value of an override, and takes it', async () => {
    const without = await cli.json(['check', file('sized.wgsl', SIZED)]);
    expect(without.status).to.equal(0);
    expect(without.files[0].diagnostics[0]).to.include({ severity: 'warning', line: 1 });
    const { files } = await cli.json(['check', 'sized.wgsl', file('a.wgsl', DOUBLE), '--constant', 'size=16']);
    expect(files.map(({ entryPoints }) => entryPoints[0].workgroupSize[0])).to.eql([16, 4]);
    expect((await cli.run(['check', 'sized.wgsl', '--constant=size=0.5'])).status).to.equal(1);
  });

  it('reads a file however an editor saved it', async () => {
    const text = `// é\n${INVALID}`;
    const saved = [
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      Buffer.from(text, 'latin1'),
      ...[text, `\uFEFF${text}`].flatMap((each) => [
        Buffer.from(each, 'utf16le'),
        Buffer.from(each, 'utf16le').swap16(),
      ]),
    ];
    const { files } = await cli.json(['check', ...saved.map((bytes, index) => file(`saved-${index}.wgsl`, bytes))]);
    expect(files.map(({ diagnostics: [{ line, column }] }) => `${line}:${column}`)).to.eql(saved.map(() => '5:14'));
  });

  it('names the cause in one line when it cannot do its work', async () => {
    const refusals = [
      [['check', 'absent.wgsl'], 'absent.wgsl: error: there is no such file'],
      [['check', file('empty.wgsl', '\n')], 'empty.wgsl: error: the file is empty'],
      [['check', file('binary.wgsl', Uint8Array.of(3, 2, 35, 7, 0, 0, 1, 0))], 'not text'],
      [['check', file('comment.wgsl', '// Soon.')], 'no compute entry point'],
      [['check', file('a.wgsl', DOUBLE), '--emit', 'hlsl'], 'the valid ones are glsl, wgsl'],
      [['check', 'a.wgsl', '--entry', 'mian'], "'mian'; they have main"],
      [['check', 'a.wgsl', '--constant', 'n=1'], "no file has the override 'n'"],
      [['check', 'a.wgsl', '--jsno'], 'unknown option --jsno'],
      [['check'], 'needs a .wgsl file'],
      [['chekc'], 'the commands are check, verify'],
    ];
    await Promise.all(refusals.map((refusal) => cli.expectRefusal(...refusal)));
    expect(await cli.json(['check']))
      .to.include({ status: 2, ok: false })
      .and.to.have.property('error');
  });

  it('has help', async () => {
    const [overall, own] = await Promise.all([cli.run(['--help']), cli.run(['check', '--help'])]);
    expect([overall.status, own.status]).to.eql([0, 0]);
    expect(overall.stdout).to.include('verify URL');
    expect(own.stdout).to.include('--emit glsl|wgsl');
  });
});
