// Says what is running and what has been checked, and offers the switches that change them.
import type { BackendName, Engine } from 'downlevel';
import { BACKEND_LABELS, backendNamed, BACKENDS, isSoftwareGpu } from './shared/backends.js';
import { find, make, markCurrent } from './shared/dom.js';
import { showError } from './shared/errors.js';
import { withCommas } from './shared/numbers.js';
import { urlParameter, urlWith } from './shared/url.js';

const forcedBackend = (): BackendName | undefined => backendNamed(urlParameter('backend'));

export function isCrossChecking(): boolean {
  return ['1', 'true'].includes(urlParameter('crosscheck') ?? '');
}

/** The switches are links, since the engine reads both flags from the URL as it starts. */
export function showSwitches(): void {
  const links = [undefined, ...BACKENDS].map((backend) => {
    const link = make('a', { href: urlWith({ backend }) }, backend ? BACKEND_LABELS[backend] : 'Auto');
    return markCurrent(link, backend === forcedBackend());
  });
  find('#backends').replaceChildren(...links);
  const crosscheck = find<HTMLAnchorElement>('#crosscheck');
  crosscheck.href = urlWith({ crosscheck: isCrossChecking() ? undefined : '1' });
  crosscheck.setAttribute('aria-checked', `${isCrossChecking()}`);
}

export function showDevice(engine: Engine): void {
  const how = forcedBackend() ? 'as asked' : 'the best that works here';
  const name = make('b', {}, BACKEND_LABELS[engine.backend]);
  find('#running').replaceChildren('Running on ', name, isSoftwareGpu(engine) ? ' (in software)' : '', `, ${how}`);

  const { maxBufferSize, maxTextureSize } = engine.limits;
  const line = (heading: string, text: string): HTMLElement => make('p', {}, make('b', {}, heading), ` ${text}`);
  const tried = engine.report.map(({ backend, device, taken, reason }) =>
    line(
      BACKEND_LABELS[backend],
      `${taken ? 'Taken' : 'Passed over'}: ${reason.replace(/\.$/, '')}.${device ? ` ${device}.` : ''}`,
    ),
  );
  const untried = BACKENDS.filter((name) => !engine.report.some(({ backend }) => backend === name)).map((name) =>
    line(BACKEND_LABELS[name], `Not tried: ${forcedBackend() ? 'another was forced' : 'a better one works'}.`),
  );
  const limits = `Buffers of ${withCommas(Math.floor(maxBufferSize / 2 ** 20))} MiB, textures ${withCommas(maxTextureSize)} across.`;
  find('#device').replaceChildren(make('h2', {}, 'Device'), ...tried, ...untried, line('Limits', limits));
}

/** Counts what test mode finds. The engine's own panel has the verdict of each kernel. */
export function watchChecks(engine: Engine): void {
  const element = find('#checked');
  let checked = 0;
  let dispatches = 0;
  let mismatches = 0;
  function show(): void {
    const verdict = `${mismatches || 'no'} mismatch${mismatches > 1 ? 'es' : ''}`;
    element.textContent = `${withCommas(checked)} of ${withCommas(dispatches)} dispatches checked against the CPU reference: ${verdict}`;
    element.classList.toggle('failed', mismatches > 0);
  }
  element.hidden = !isCrossChecking();
  element.textContent = 'Checking dispatches against the CPU reference…';
  engine.on('hazard', showError);
  engine.on('mismatch', (mismatch) => {
    mismatches++;
    show();
    showError(mismatch);
  });
  engine.on('verdict', ({ skipped }) => {
    checked++;
    dispatches += 1 + skipped;
    show();
  });
}
