import { asObject, asString, parseJson } from '../../../../util/json.ts';
import { explain } from '../../../../util/text.ts';
import { readScript } from '../../analysis/executor/script.ts';
import { FINE_TUNE_MARKER } from '../../analysis/executor/steps.ts';
import { SETTINGS_KEY } from '../../constants.ts';
import { build, drawPictures, type Stage, write } from './crew.ts';
import { drawPhone, embedOf } from './phone.ts';

const byId = (id: string) => document.getElementById(id) as HTMLInputElement;
const [topic, screenplay, stop, phone] = [
  byId('ai-prompt'),
  byId('ai-screenplay-text'),
  byId('ai-stop'),
  byId('phone'),
];

const emptyChat = () => readScript({ settings: { title: 'New chat' } });
const script = emptyChat();
const draw = () => drawPhone(phone, script);
const log = (textContent: string, className = '') =>
  byId('ai-log').append(Object.assign(document.createElement('div'), { textContent, className }));
// The app has these globals, and the recorder reads and replays through them.
const globals = Object.assign(window, { state: script, currentId: crypto.randomUUID(), render: draw, save() {} });

/** The app keeps its open draft across a reload, and a replay or a fork goes on in it. */
function keepDraftAcrossReloads(): void {
  const key = 'practice-draft';
  const kept = asObject(parseJson(sessionStorage.getItem(key) ?? ''));
  sessionStorage.removeItem(key);
  if (kept.id) {
    Object.assign(globals, { currentId: kept.id });
    Object.assign(script, readScript(kept.script));
    screenplay.value = asString(kept.screenplay);
  }
  addEventListener('pagehide', () =>
    sessionStorage.setItem(key, JSON.stringify({ id: globals.currentId, script, screenplay: screenplay.value })),
  );
}

let stopper = new AbortController();

/** `opening` begins with the marker that the app logs for the same action. */
async function act(opening: string, work: (stage: Stage) => Promise<unknown>): Promise<boolean> {
  if (!stop.hidden) return false;
  stopper = new AbortController();
  stop.hidden = false;
  log(opening, 'prompt');
  try {
    await work({
      script,
      signal: stopper.signal,
      declaresImgDesc: byId('fixed-schema').checked,
      send: fetch,
      log,
      draw,
    });
    log('Done.', 'done');
    return true;
  } catch (error) {
    log(stopper.signal.aborted ? 'Stopped.' : explain(error).en, 'err');
    return false;
  } finally {
    stop.hidden = true;
  }
}

const writeStep = () =>
  act('劇本強化: write', async (stage) => {
    screenplay.value = await write(stage, topic.value);
  });
const buildStep = () => act('開始製作: build', (stage) => build(stage, screenplay.value));
const fineTuneStep = () => {
  const { value } = byId('ai-quick');
  return act(`微調:${value}`, (stage) => build(stage, FINE_TUNE_MARKER + value));
};
const pictureStep = () => act('AI 補圖: pictures', drawPictures);

function startAfresh(): void {
  Object.assign(script, emptyChat());
  globals.currentId = crypto.randomUUID();
  draw();
}

async function generate(): Promise<void> {
  if (!stop.hidden) return;
  startAfresh();
  if ((await writeStep()) && (await buildStep())) await pictureStep();
}

async function copyEmbed(): Promise<void> {
  await navigator.clipboard.writeText(embedOf(phone));
  log('The embed HTML is on the clipboard.');
}

const BUTTONS = {
  generate,
  'ai-enhance': writeStep,
  'ai-run': buildStep,
  'ai-images': pictureStep,
  'ai-quick-run': fineTuneStep,
  'ai-new-draft': startAfresh,
  'ai-stop': () => stopper.abort(),
  'export-html': copyEmbed,
};
for (const [id, press] of Object.entries(BUTTONS)) byId(id).addEventListener('click', press);

localStorage.setItem(
  SETTINGS_KEY,
  JSON.stringify({ provider: 'custom', base: `${location.origin}/v1`, model: 'scripted-critic' }),
);
keepDraftAcrossReloads();
draw();
