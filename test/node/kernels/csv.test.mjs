import { expect } from 'chai';
import fc from 'fast-check';
import { DownlevelError } from '../../../src/index.js';
import { formatBodies, parseBodies } from '../../../src/kernels/nbody/csv/index.js';

const HEADER = 'x,y,z,vx,vy,vz,mass';
const ROWS = ['1.5,-2,3e-5,0.25,0,-6,1234.5', '-1,2,0.125,4,5,6,0'];
const PLAIN = [HEADER, ...ROWS].join('\n');
const BODIES = {
  positions: Float32Array.of(1.5, -2, 3e-5, -1, 2, 0.125),
  velocities: Float32Array.of(0.25, 0, -6, 4, 5, 6),
  masses: Float32Array.of(1234.5, 0),
};

const eachLine = (change) => PLAIN.split('\n').map(change).join('\n');
const european = PLAIN.replaceAll(',', ';').replaceAll('.', ',');

describe('bodies as CSV', () => {
  it('come back bit for bit', () => {
    const floats = (length) =>
      fc.float32Array({ minLength: length, maxLength: length, noNaN: true, noDefaultInfinity: true });
    const bits = (bodies) => Object.values(bodies).map(({ buffer }) => new Uint32Array(buffer));
    const property = fc.property(floats(30), floats(30), floats(10), (positions, velocities, masses) => {
      const bodies = { positions, velocities, masses };
      expect(bits(parseBodies(formatBodies(bodies)))).to.deep.equal(bits(bodies));
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });

  it('are written with no more digits than they need, and with the sign of zero', () => {
    const body = { positions: Float32Array.of(0.1, -0, 1e30), velocities: [16777215, 0, -2.5], masses: [1] };
    expect(formatBodies(body)).to.equal(`${HEADER}\n0.1,-0,1e+30,16777215,0,-2.5,1\n`);
    expect(() => formatBodies({ ...body, masses: [NaN] })).to.throw(DownlevelError, /masses\[0\]/);
  });

  it('may have a coordinate that rounds to 0 beside larger ones', () => {
    expect(parseBodies(`${HEADER}\n1,1e-50,0e-50,2,0,1e-400,0e7`)).to.deep.equal({
      positions: Float32Array.of(1, 0, 0),
      velocities: Float32Array.of(2, 0, 0),
      masses: Float32Array.of(0),
    });
  });

  const forms = {
    'Windows line ends and a byte-order mark': `\ufeff${PLAIN.replaceAll('\n', '\r\n')}\r\n`,
    'old Mac line ends': PLAIN.replaceAll('\n', '\r'),
    'semicolons and decimal commas': `sep=;\n${european}`,
    'grouped thousands': european.replace('1234,5', '1.234,5'),
    'quoted decimal commas': european.replace(/[^;\n]+/g, '"$&"').replaceAll(';', ','),
    tabs: PLAIN.replaceAll(',', '\t'),
    'columns lined up with spaces': eachLine((line) => `  ${line.replaceAll(',', '   ')} `),
    'spaces after the commas': PLAIN.replaceAll(',', ', '),
    'another order and case': eachLine((line) => line.toUpperCase().split(',').reverse().join()),
    'units and underscores': ['X (pc),Y (pc),Z (pc),v_x [km/s],v_y [km/s],v_z [km/s],M', ...ROWS].join('\n'),
    'a row of units': [HEADER, 'au,au,au,au/yr,au/yr,au/yr,-', ...ROWS].join('\n'),
    'a Markdown fence': `\`\`\`csv\n${PLAIN}\n\`\`\``,
    'other columns': eachLine((line, at) => `${at ? `#${at},"a, ""b""\nc"` : 'id,name'},${line},`),
    'names that start with #': `name,${HEADER}\n#1 Ceres,${ROWS[0]}\n#B,${ROWS[1]}`,
    'a title, comments and empty rows': `Run 7, of 2024\n\n# x y z vx vy vz mass\n${HEADER}\n,,,,,,\n${ROWS.join('\n# a "remark\n \n')}\n\n`,
    "NumPy's header": `# ${PLAIN.replaceAll(',', ' ')}`,
    "Fortran's exponent and a typeset minus": PLAIN.replace('3e-5', '+3.D-5').replace('-2', '\u22122'),
    'UTF-8 bytes': new TextEncoder().encode(`\ufeff${PLAIN}`).buffer,
    'UTF-16 bytes': Buffer.from(`\ufeff${PLAIN.replaceAll(',', '\t')}`, 'utf16le'),
  };
  for (const [form, file] of Object.entries(forms)) {
    it(`are the same with ${form}`, () => expect(parseBodies(file)).to.deep.equal(BODIES));
  }

  const faults = [
    ['', 1, 'there is no header'],
    [`title\n${ROWS[0]}`, 2, 'there is no header'],
    [`\n${HEADER}\n\n`, 2, 'there are no bodies'],
    ['x,y,z,vx,vy,weight\n1,2,3,4,5,6', 1, 'no column vz, mass'],
    [`${HEADER},X\n${ROWS[0]},1`, 1, 'two columns for x'],
    [`${PLAIN}\n\n# note\n1,2,,4,5,6,7`, 6, 'z is empty'],
    [`${PLAIN}\n#N/A,2,3,4,5,6,7`, 4, "x is '#N/A', not a number"],
    [`${PLAIN}\n1,2,3,NaN,5,6,0x7`, 4, "vx is 'NaN'"],
    [`${PLAIN}\n1,2,3,4,5,6,1e39`, 4, 'too large'],
    [`${PLAIN}\n1,2,3,4,5,6,1e-50`, 4, 'mass is 1e-50, too small for a 32-bit float'],
    [`${PLAIN}\n1,2,3,4,5,6,1e-44`, 4, 'mass is 1e-44, too small'],
    [`${PLAIN}\n1,2,3,4,5,6,1e-400`, 4, 'mass is 1e-400, too small'],
    [`${HEADER}\n1e-51,0,0,1,1,1,1\n\n0,-1e-50,0,1,1,1,1`, 4, 'even the largest position is too small'],
    [`${HEADER}\n1,2,3,0,0,1e-50,1`, 2, 'even the largest velocity is too small'],
    [`name,${HEADER}\nSun,${ROWS[0]}\nTotal,${ROWS[0]}`, 3, "the row named 'Total' looks like a summary"],
    [`${HEADER}\n${'nan,'.repeat(6)}nan\n${ROWS[0]}`, 2, "x is 'nan'"],
    [`${PLAIN}\n1,2,3`, 4, 'there are 3 values'],
    [`${HEADER}\n1,5,2,3,4,5,6,7`, 2, 'part the columns with semicolons'],
    [`${HEADER},name\n${ROWS[0]},"a\nb"\n"1,2,3,4,5,6,7`, 4, 'quotation mark'],
    [`${european}\n1.234;2;3;4;5;6;7`, 4, "'1.234' needs '.', but '1,5' on line 2"],
    ['x;y;z;vx;vy;vz;mass\n1.234.567;0.123456;0;0;0;0;1', 2, "but '1.234.567' on line 2 needs ','"],
    [`${european}\n#NV;2;3;4;5;6;7`, 4, "x is '#NV', not a number"],
    [`${HEADER},,\n1,5,2,3,4,5,6,7`, 2, 'there are 8 values'],
    [`${HEADER},note\n${ROWS[0]},"\n${ROWS[1]},"`, 2, 'makes the next body part of one cell'],
    ['x;y;z;vx;vy;vz;mass\n1;2;3;4;5;6;1,234', 2, 'write 1,2340 for a fraction, or 1234 for thousands'],
  ];
  for (const [file, line, cause] of faults) {
    it(`are refused at line ${line}: ${cause}`, () => {
      expect(() => parseBodies(file))
        .to.throw(DownlevelError, cause)
        .that.includes({ code: 'argument', line });
    });
  }
});
