import { expect } from 'chai';

/** 127.0.0.1 is a secure context by that name, and not by this one. Any other name stays out of reach. */
export const PLAIN_HTTP_FLAG = '--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

export const plainHttp = (url) => url.replace('127.0.0.1', 'plain.test');

/** Calls `use(page, complaints)` on a new page, and fails if any error in the page is left in `complaints`. */
export async function visit(browser, url, context, use) {
  const page = await browser.newPage(context);
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    // Browsers ask for an icon unbidden.
    if (message.type() === 'error' && !message.location().url.endsWith('favicon.ico')) complaints.push(message.text());
  });
  try {
    await page.goto(url);
    await use(page, complaints);
  } finally {
    await page.close();
    expect(complaints, complaints.join('\n')).to.have.lengthOf(0);
  }
}

/** Gives the state of each of the page's elements, once none is waiting. */
export function untilDrawn(page) {
  return page.evaluate(async () => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const elements = document.querySelectorAll('downlevel-nbody, downlevel-phantom, downlevel-shader');
      const states = [...elements].map(({ state }) => state ?? 'waiting');
      if (!states.includes('waiting')) return states;
    }
  });
}
