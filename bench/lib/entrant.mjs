export function checkOutput(name, bytes, expected, { tolerance = 0, outliers = 0, unordered = false }) {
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

/** By a job's `javascript`, which jobs that solve one problem share, and then by scale. */
const problems = new Map();

function problemOf(job, scale) {
  const byScale = problems.get(job.javascript) ?? problems.set(job.javascript, new Map()).get(job.javascript);
  if (!byScale.has(scale)) {
    const work = job.create(scale);
    byScale.set(scale, { work, expected: job.javascript(work) });
  }
  return byScale.get(scale);
}

/**
 * Readies each `{ contender, job, scale? }` as an entrant for `race`, checked against the job's plain JavaScript.
 * Gives them to `use`, and releases them afterwards.
 */
export async function withEntrants(entries, use) {
  const entrants = [];
  try {
    for (const { contender, job, scale = 1 } of entries) {
      const { work, expected } = problemOf(job, scale);
      const entrant = await contender.prepare(job, work);
      const check = (given) => {
        const results = entrant.unpack?.(given) ?? given;
        for (const name of work.outputs) {
          checkOutput(`${job.name} on ${contender.name}: ${name}`, results[name], expected[name], job.accuracy ?? {});
        }
      };
      entrants.push({ ...entrant, work, check });
    }
    return await use(entrants);
  } finally {
    for (const entrant of entrants) await entrant.destroy?.();
  }
}
