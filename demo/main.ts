import { createEngine, type Engine } from 'downlevel';
import { showTimes } from './meter.js';
import { Player } from './player.js';
import type { SceneKind } from './scene.js';
import { bits } from './scenes/bits.js';
import { filter } from './scenes/filter.js';
import { galaxy } from './scenes/galaxy.js';
import { phantom } from './scenes/phantom.js';
import { slime } from './scenes/slime.js';
import { find, make, markCurrent, onPlainClick } from './shared/dom.js';
import { onUncaught, showError } from './shared/errors.js';
import { urlParameter, urlWith } from './shared/url.js';
import { Stage } from './stage.js';
import { isCrossChecking, showDevice, showSwitches, watchChecks } from './status.js';

const SCENES: readonly SceneKind[] = [galaxy, phantom, slime, filter, bits];

function sceneNamed(id: string | undefined): SceneKind | undefined {
  return SCENES.find((kind) => kind.id === id);
}

/** A first guess, which the governor then corrects. */
function firstEffort(engine: Engine): number {
  if (isCrossChecking()) return 0.5;
  return engine.abilities.gpuHardware ? 128 : 2;
}

/** Makes a link change the scene without loading the page again. */
function linkToScene(link: HTMLAnchorElement, id: string, onChange: () => void): HTMLAnchorElement {
  link.href = urlWith({ scene: id });
  onPlainClick(link, () => {
    history.pushState(null, '', urlWith({ scene: id }));
    onChange();
  });
  return link;
}

function followUrl(main: Stage, companion: Stage): void {
  const kind = sceneNamed(urlParameter('scene')) ?? SCENES[0];
  const again = (): void => followUrl(main, companion);
  const tabs = SCENES.map((other) =>
    markCurrent(linkToScene(make('a', {}, other.tab), other.id, again), other === kind),
  );
  find('#scenes').replaceChildren(...tabs);
  if (kind.companion) linkToScene(find('#companion'), kind.companion, again);
  showSwitches();
  document.title = `${kind.title} · Downlevel`;
  find('#stage .hint').textContent = kind.hint;

  const heading = make('h2', {}, kind.title);
  find('#controls').replaceChildren(heading);
  main.show(kind).then((panel) => heading.after(...(panel?.elements ?? [])), showError);
  companion.show(sceneNamed(kind.companion)).catch(showError);
}

async function start(): Promise<void> {
  // The engine itself reads `?backend=` and `?crosscheck=1`.
  const engine = await createEngine();
  engine.on('error', showError);
  engine.on('failed', showError);
  engine.on('backendchange', () => showDevice(engine));
  showDevice(engine);
  watchChecks(engine);

  const main = new Stage(engine, find('#stage'), true, firstEffort(engine));
  const companion = new Stage(engine, find('#companion'), false, firstEffort(engine) / 2);
  const player = new Player(engine, [main, companion], (rate) => showTimes([main, companion], rate));
  const pause = find('#pause');
  pause.onpointerdown = (event) => event.stopPropagation();
  pause.onclick = () => {
    player.isPaused = !player.isPaused;
    pause.textContent = player.isPaused ? 'Play' : 'Pause';
  };
  addEventListener('popstate', () => followUrl(main, companion));
  followUrl(main, companion);
}

onUncaught(showError);
showSwitches();
start().catch((error: unknown) => {
  find('#running').textContent = 'Nothing is running. Try another backend.';
  showError(error);
});
