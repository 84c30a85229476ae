// The speed table as a picture: a bar for each ratio, on a log scale, from the line where both sides are level.

const WIDTH = 840;
const [LEFT, RIGHT, TOP] = [250, 780, 76];
const [ROW, GAP] = [18, 14];
const COLOURS = { webgpu: '#7a4fc2', webgl2: '#1473b8', wasm: '#1c8552' };

const escape = (words) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x, y, words, attributes = '') => `<text x="${x}" y="${y}" ${attributes}>${escape(words)}</text>`;
const upright = (x, top, bottom, attributes) => `<path d="M${x} ${top}V${bottom}" ${attributes}/>`;

/** Gives the rows by their backend and rival. */
function groupsOf({ columns, rows }) {
  const groups = new Map();
  for (const cells of rows) {
    const { job, backend, rival, ratio, target } = Object.fromEntries(columns.map((name, at) => [name, cells[at]]));
    const heading = `${backend} against ${rival}`;
    const row = {
      job: job.replaceAll('*', ''),
      isMean: job.startsWith('*'),
      backend,
      ratio,
      target: parseFloat(target),
    };
    groups.set(heading, [...(groups.get(heading) ?? []), row]);
  }
  return groups;
}

function drawRow({ job, isMean, backend, ratio, target }, y, xOf) {
  const [level, end] = [xOf(1), xOf(Number(ratio))];
  const weight = isMean ? 'font-weight="bold"' : '';
  const box = `x="${Math.min(level, end)}" y="${y - 11}" width="${Math.max(Math.abs(end - level), 1)}" height="13"`;
  return [
    text(LEFT - 12, y, job, `text-anchor="end" ${weight}`),
    `<rect ${box} fill="${COLOURS[backend]}" opacity="${isMean ? 1 : 0.5}"/>`,
    text(WIDTH - 16, y, ratio, `text-anchor="end" ${weight}`),
    ...(isMean ? [upright(xOf(target), y - 14, y + 5, 'stroke="#111" stroke-width="2"')] : []),
  ];
}

export function drawChart(table, machine) {
  const groups = groupsOf(table);
  const powers = [...groups.values()].flat().map(({ ratio }) => Math.log2(Number(ratio)));
  const [least, most] = [Math.floor(Math.min(...powers, -3)), Math.ceil(Math.max(...powers, 1))];
  const xOf = (ratio) => Math.round(LEFT + ((Math.log2(ratio) - least) / (most - least)) * (RIGHT - LEFT));

  const marks = [];
  let y = TOP - GAP;
  for (const [heading, rows] of groups) {
    marks.push(text(16, (y += GAP + ROW), heading, `font-weight="bold" fill="${COLOURS[rows[0].backend]}"`));
    for (const row of rows) marks.push(...drawRow(row, (y += ROW), xOf));
  }
  const grid = Array.from({ length: most - least + 1 }, (_, step) => least + step).flatMap((power) => [
    upright(xOf(2 ** power), TOP, y + 10, `stroke="${power ? '#e2e2e2' : '#555'}"`),
    text(xOf(2 ** power), TOP - 6, power < 0 ? `1/${2 ** -power}` : String(2 ** power), 'text-anchor="middle"'),
  ]);
  const height = y + 46;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" fill="#222">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    text(16, 26, "Our time over the rival's", 'font-size="16" font-weight="bold"'),
    text(16, 45, 'A bar to the left of 1 is quicker than the rival. A black tick is the target for the mean.'),
    ...grid,
    ...marks,
    text(16, height - 12, machine, 'font-size="10" fill="#666"'),
    '</svg>\n',
  ].join('\n');
}
