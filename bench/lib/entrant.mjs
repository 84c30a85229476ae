function checkOutput(name, bytes, expected, { tolerance = 0, outliers = 0, unordered = false }) {
  if (bytes.byteLength !== expected.byteLength) {
    throw new Error(`${name} has ${bytes.byteLength} bytes, expected ${expected.byteLength}`);
  }
  let actual = new expected.constructor(bytes.buffer, bytes.byteOffset, expected.length);
  if (unordered) [actual, expected] = [actual.toSorted(), expected.toSorted()];
  for (let i = 0, wrong = 0; i < expected.length; i++) {
    if (Math.abs(actual[i] - expected[i]) <= tolerance || ++wrong <= outliers) continue;
    throw new Error(`${name}[${i}] is ${actual[i]}, expected ${expected[i]}`);
  }
}

/**
 * Readies each `{ contender, job, scale? }` as an entrant for `race`, checked against the job's plain JavaScript.
 * Gives them to `use`, and releases them afterwards.
 */
export async function withEntrants(entries, use) {
  const entrants = [];
  try {
    for (const { contender, job, scale = 1 } of entries) {
      const work = job.create(scale);
      const expected = job.javascript(work);
      const check = (results) => {
        for (const name of work.outputs) {
          checkOutput(`${job.name} on ${contender.name}: ${name}`, results[name], expected[name], job.accuracy ?? {});
        }
      };
      entrants.push({ ...(await contender.prepare(job, work)), work, check });
    }
    return await use(entrants);
  } finally {
    for (const entrant of entrants) entrant.destroy?.();
  }
}
