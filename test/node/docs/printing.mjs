// In Node or in a page: collects what a program prints.

/** Gives the lines whose text the docs have `stated` in a comment, and the others that were `logged`. */
export async function capturePrinting(run) {
  const printed = { stated: [], logged: [] };
  const printTo =
    (lines) =>
    (...values) =>
      lines.push(values.map(String).join(' '));
  const { log } = console;
  console.log = printTo(printed.logged);
  globalThis.stated = printTo(printed.stated);
  try {
    await run();
    return printed;
  } finally {
    console.log = log;
    delete globalThis.stated;
  }
}
